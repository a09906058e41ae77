terraform {
  required_providers {
    openstack = {
      source = "terraform-provider-openstack/openstack"
    }
  }
}

provider "openstack" {
  cloud = "production"
}

module "network" {
  source = "./modules/network"
}

module "compute" {
  source     = "./modules/compute"
  network_id = module.network.id
}
