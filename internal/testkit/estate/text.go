package estate

const settings = `terraform {
  required_version = ">= 1.5"
%s
  required_providers {
%s  }
}
`

const backend = "\n  backend \"s3\" {}\n"

const awsEntry = `    aws = {
      source  = "hashicorp/aws"
      version = "~> 5.40"
    }
`

const aliasedAWSEntry = `    aws = {
      source                = "hashicorp/aws"
      version               = ">= 5.0"
      configuration_aliases = [aws.replica]
    }
`

const cloudflareEntry = `    cloudflare = {
      source  = "cloudflare/cloudflare"
      version = ">= 4.20, < 5.0"
    }
`

const variables = `variable "name" {
  description = "What everything here is named after."
  type        = string
  default     = "example"

  validation {
    condition     = length(var.name) > 2 && length(var.name) < 40
    error_message = "The name must have between 3 and 39 characters."
  }
}

variable "rules" {
  description = "When objects move to colder storage."
  type = map(object({
    days   = number
    prefix = optional(string, "")
  }))
  default = {}
}

variable "zone_id" {
  description = "The DNS zone that gets a record for each bucket."
  type        = string
  default     = null
}
`

const outputs = `output "id" {
  description = "The first bucket."
  value       = local.id
}

output "summary" {
  description = "The rules in words."
  value       = { for name, rule in var.rules : name => "${rule.prefix} after ${rule.days} days" }
}
`

const sharedModule = `variable "name" {
  type = string
}

output "tags" {
  value = { Name = var.name, ManagedBy = "terraform" }
}
`

const resources = `
resource "aws_s3_bucket" "b%[1]d" {
  bucket = "${var.name}-t%[2]d-%[1]d"
  tags   = merge(module.labels.tags, { Index = %[1]d })

  dynamic "lifecycle_rule" {
    for_each = var.rules
    content {
      id      = lifecycle_rule.key
      enabled = lifecycle_rule.value.days > 0
      prefix  = try(lifecycle_rule.value.prefix, null)
    }
  }
}

resource "cloudflare_record" "b%[1]d" {
  count   = var.zone_id == null ? 0 : 1
  zone_id = var.zone_id
  name    = lower(aws_s3_bucket.b%[1]d.bucket)
  type    = "CNAME"
  content = aws_s3_bucket.b%[1]d.bucket_domain_name
}
`

const partCall = `
module "part%[1]d" {
  source  = "../../parts/part%[2]d"
  name    = "${var.name}-%[1]d"
  rules   = var.rules
  zone_id = var.zone_id

  providers = {
    aws = %[3]s
  }
}
`

const rootProviders = `provider "aws" {
  region = "eu-west-1"
}

provider "aws" {
  alias  = "replica"
  region = "eu-north-1"
}

provider "cloudflare" {}
`

const stackCall = `
module "stack%[1]d" {
  source  = "../../stacks/stack%[2]d"
  name    = "${var.name}-%[1]d"
  rules   = var.rules
  zone_id = var.zone_id

  providers = {
    aws         = aws
    aws.replica = aws.replica
  }
}
`

const rungResources = `
resource "aws_s3_bucket" "b" {
  provider = aws.replica
  bucket   = "level-%d"
}

resource "cloudflare_record" "b" {
  name = aws_s3_bucket.b.bucket
}
`

const rungCall = `
module "next%d" {
  source = %q

  providers = {
    aws         = aws
    aws.replica = %s
  }
}
`
