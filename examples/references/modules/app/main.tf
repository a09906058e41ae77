terraform {
  required_providers {
    kubernetes = {
      source = "hashicorp/kubernetes"
    }
  }
}

variable "name" {
  type = string
}

resource "kubernetes_namespace_v1" "app" {
  metadata {
    name = var.name
  }
}
