provider "aws" {
  region = "eu-west-2"
}

provider "aws" {
  alias  = "backup"
  region = "eu-west-1"
}

resource "aws_s3_bucket" "copy" {
  provider = aws.backup
}

resource "aws_s3_bucket_versioning" "copy" {
  bucket = aws_s3_bucket.copy.id

  versioning_configuration {
    status = "Enabled"
  }
}
