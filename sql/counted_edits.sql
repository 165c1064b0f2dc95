-- Vandalism and its reversion are not evidence of simplicity, though the paper counted both.
SELECT edit.*, revision.contributor, revision.editor_comment
FROM edit_instances AS edit
JOIN revisions AS revision USING (role, wiki, revision_id)
WHERE getvariable('count_reverts') OR NOT (edit.is_reverted OR edit.is_revert)
