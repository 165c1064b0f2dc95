"""Discovery and download of a wiki's snapshots on a Wikimedia mirror."""
