engine = "terraform"
