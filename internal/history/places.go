package history

// rebound returns the change for a resource that goes from one configuration to another.
func (c *comparer) rebound(before, after *Config, resourceType string) Change {
	return Change{}
}

func (c *comparer) mayStandIn(before, other *Config) bool { return true }
