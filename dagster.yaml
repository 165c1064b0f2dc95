# For Dagster's own commands in the checkout. A home has a dagster.yaml of its own.
telemetry:
  enabled: false
nux:
  enabled: false
run_coordinator:
  module: plainly.pipelines.instance
  class: PerCoreRunCoordinator
