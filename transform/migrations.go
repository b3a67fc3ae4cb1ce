package transform

// Migrations are the account migrations of agents-cli.
type Migrations struct{}

func (d *derivation) deriveMigrations() {}
