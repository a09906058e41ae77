# Users keep files like this one. It must load, with the same meaning, in every later version.
preset   = "all"
engine   = "opentofu"
exclude  = ["mixins/**", "./legacy/"]
sources  = { acme = "registry.example.com/platform/acme", "my-cloud" = "example/cloud" }
mirrored = ["hashicorp/internal"]

rule "tfwire_child_configuration" { enabled = false }

rule "tfwire_lock_file" {
  enabled  = true
  severity = "error"
}
