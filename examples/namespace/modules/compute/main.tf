resource "openstack_compute_instance_v2" "web" {
  name = "web"

  network {
    uuid = var.network_id
  }
}

variable "network_id" {
  type = string
}
