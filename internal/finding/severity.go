package finding

// Severity says what a finding means for the user. A greater one is graver.
type Severity int

const (
	// Notice is a matter of policy.
	Notice Severity = iota + 1
	// Warning means that the engine accepts the wiring, but it fails later, does the wrong thing or is deprecated.
	Warning
	// Error means that init or validate, or Terragrunt, refuses the wiring.
	Error
)

// Severities lists all severities, gravest first.
var Severities = []Severity{Error, Warning, Notice}

func (s Severity) String() string {
	switch s {
	case Error:
		return "error"
	case Warning:
		return "warning"
	default:
		return "notice"
	}
}
