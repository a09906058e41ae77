provider "kubernetes" {
  alias          = "c_blue"
  config_context = "blue"
}

provider "kubernetes" {
  alias          = "c_green"
  config_context = "green"
}

module "monitoring" {
  source    = "./modules/app"
  name      = "monitoring"
  providers = { kubernetes = "kubernetes.c_blue" }
}

module "shop" {
  source    = "./modules/app"
  for_each  = toset(["blue", "green"])
  name      = "shop-${each.key}"
  providers = { kubernetes = "kubernetes.c_${each.key}" }
}
