package addrs

// An Engine is the program that runs a configuration. Its value is its name in settings.
type Engine string

// The engines. AutoEngine is none of them: it asks for the choice to be made for each root.
const (
	AutoEngine Engine = "auto"
	Terraform  Engine = "terraform"
	OpenTofu   Engine = "opentofu"
)

// Engines lists the engines.
var Engines = []Engine{Terraform, OpenTofu}

// Title returns the engine's name in a sentence.
func (e Engine) Title() string { return e.pick("Terraform", "OpenTofu") }

// Command returns the engine's program.
func (e Engine) Command() string { return e.pick("terraform", "tofu") }

// Host returns the registry that a source without a host means.
func (e Engine) Host() string { return e.pick("registry.terraform.io", "registry.opentofu.org") }

// Other returns the engine that e is not.
func (e Engine) Other() Engine { return Engine(e.pick(string(OpenTofu), string(Terraform))) }

func (e Engine) pick(terraform, openTofu string) string {
	if e == OpenTofu {
		return openTofu
	}
	return terraform
}
