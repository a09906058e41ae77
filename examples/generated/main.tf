locals {
  regions = { east = "us-east-1", west = "us-west-2" }
}

resource "local_file" "providers" {
  filename = "${path.module}/providers.tf"
  content  = <<-EOT
    %{for alias, region in local.regions~}
    provider "aws" {
      alias  = "${alias}"
      region = "${region}"
    }
    %{endfor~}
  EOT
}
