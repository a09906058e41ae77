terraform {
  backend "s3" {}

  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 5.0" }
  }
}

provider "aws" {
  region = "eu-west-1"
  assume_role { role_arn = "arn:aws:iam::111111111111:role/deploy" }
}

provider "aws" {
  alias  = "audit"
  region = "eu-west-1"
  assume_role { role_arn = "arn:aws:iam::222222222222:role/deploy" }
}

module "logs" {
  source    = "./logs"
  providers = { aws = aws.audit }
}
