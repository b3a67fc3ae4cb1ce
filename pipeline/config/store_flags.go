package config

// storeFlags returns the flags with which another command reads the same home into the same store,
// whatever the environment that it is run in.
func (s *Settings) storeFlags() []string {
	flags := []string{"--store", string(s.Dir)}
	// The demo's home has no environment, since it is nobody's own.
	if s.Scope.Home.Dir != s.Own.Dir || s.Own.Env == nil {
		flags = append(flags, "--home", s.Scope.Home.Dir)
	}
	if s.Scope.Host != "" {
		flags = append(flags, "--host", s.Scope.Host)
	}
	return flags
}
