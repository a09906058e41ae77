# always_run: pre-commit passes no deleted file, so a commit that only deletes would skip the hook.
# require_serial: parallel batches would each report the modules that they share.
- &hook
  id: tfwire
  name: tfwire
  description: Report faults in the provider wiring of Terraform and OpenTofu.
  entry: tfwire check --pre-commit
  language: golang
  files: '\.(tf|tofu|hcl|json|tfvars|ya?ml|toml|cfg|sh|ps1|tftpl|tpl|tmpl|(tf|tofu)\.\w+|terraform-version|opentofu-version|tool-versions)$'
  types: []
  types_or: [file, symlink]
  always_run: true
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
- <<: *hook
  id: tfwire-fix
  name: tfwire --fix
  description: Apply the safe fixes to the provider wiring, and report what is left.
  entry: tfwire check --pre-commit --fix
- <<: *hook
  id: tfwire-new
  name: tfwire --only-new
  description: Report the faults in the provider wiring that the commit adds.
  entry: tfwire check --pre-commit --only-new --base HEAD
  # Before a merge commit Git has not yet written MERGE_HEAD, so all that the other branch brings would look new.
  stages: [pre-commit, pre-push, manual]
