package config

import (
	"fmt"
	"net/mail"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"astore/extract"
	"astore/reports/timesheet"
	"astore/transform/budget"
	"astore/transform/totals"
)

// plainAmount has no commas, since 1,500 is a thousand times more in some countries than in others.
var plainAmount = regexp.MustCompile(`^\$?(\d{1,12}(\.\d*)?|\.\d+)$`)

// ParseAmount reads an amount of money.
func ParseAmount(text string) (float64, error) {
	text = strings.TrimSpace(text)
	if !plainAmount.MatchString(text) {
		return 0, fmt.Errorf("%q is not an amount such as 1500 or 12.50, without a comma or a unit", text)
	}
	return strconv.ParseFloat(strings.TrimPrefix(text, "$"), 64)
}

// amount is money in the config file.
type amount float64

func (a *amount) UnmarshalYAML(node *yaml.Node) error {
	if node.Alias != nil {
		node = node.Alias
	}
	value, err := ParseAmount(node.Value)
	if err != nil {
		return fmt.Errorf("line %d: %w", node.Line, err)
	}
	*a = amount(value)
	return nil
}

// monthlyAmounts are the budgets or the plans of the config file, in its order.
type monthlyAmounts []budget.Monthly

func (m *monthlyAmounts) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.MappingNode {
		return fmt.Errorf("line %d: give each name its dollars a month, such as `all: 400` or `claude: 200`, without a dash",
			node.Line)
	}
	for entry := range slices.Chunk(node.Content, 2) {
		name := strings.TrimSpace(entry[0].Value)
		if slices.ContainsFunc(*m, func(other budget.Monthly) bool { return strings.EqualFold(other.Name, name) }) {
			return fmt.Errorf("line %d: %s is named twice", entry[0].Line, name)
		}
		var dollars amount
		if err := dollars.UnmarshalYAML(entry[1]); err != nil {
			return err
		}
		*m = append(*m, budget.Monthly{Name: name, Dollars: float64(dollars)})
	}
	return nil
}

// named returns the amounts under the spelling that their names have among the known ones.
func (m monthlyAmounts) named(key string, known []string) ([]budget.Monthly, error) {
	amounts := slices.Clone(m)
	for i, entry := range m {
		at := slices.IndexFunc(known, func(name string) bool { return strings.EqualFold(name, entry.Name) })
		if at < 0 {
			return nil, invalid("%s in the config file cannot name %q; choose from %s",
				key, entry.Name, strings.Join(known, ", "))
		}
		amounts[i].Name = known[at]
	}
	return amounts, nil
}

// billing is the config file's timesheet section.
type billing struct {
	Currency   string  `yaml:"currency"`
	PerDollar  *amount `yaml:"per_dollar"`
	HourlyRate amount  `yaml:"hourly_rate"`
	Email      string  `yaml:"email"`
}

var currencyCode = regexp.MustCompile(`^[A-Z]{3}$`)

func (b billing) parse() (timesheet.Billing, error) {
	const wrong = "timesheet in the config file is wrong: "
	parsed := timesheet.Billing{
		Currency:   strings.ToUpper(strings.TrimSpace(b.Currency)),
		HourlyRate: float64(b.HourlyRate),
		Email:      strings.TrimSpace(b.Email),
	}
	if parsed.Currency != "" && !currencyCode.MatchString(parsed.Currency) {
		return parsed, invalid(wrong+"currency is %q, not a code such as EUR", b.Currency)
	}
	if parsed.Email != "" && !IsEmail(parsed.Email) {
		return parsed, invalid(wrong+"email is %q, not an address such as you@example.com", b.Email)
	}
	if b.PerDollar == nil {
		return parsed, nil
	}
	parsed.PerDollar = float64(*b.PerDollar)
	isDollars := parsed.Currency == "" || parsed.Currency == timesheet.USDollars
	if parsed.PerDollar == 0 || isDollars && parsed.PerDollar != 1 {
		return parsed, invalid(wrong + "per_dollar is a US dollar in your currency, such as 0.92 with currency: EUR")
	}
	return parsed, nil
}

// IsEmail reports whether a text is an email address and nothing more.
func IsEmail(text string) bool {
	address, err := mail.ParseAddress(text)
	return err == nil && address.Address == text
}

// loadMoney fills in the budgets, the plans and the billing.
func (s *Settings) loadMoney(configured file) (err error) {
	s.Budgets, err = configured.Budgets.named("budgets", budgetNames(configured.Groups))
	if err != nil {
		return err
	}
	s.Plans, err = configured.Plans.named("plans", extract.Providers())
	if err != nil {
		return err
	}
	s.Billing, err = configured.Timesheet.parse()
	return err
}

func budgetNames(groups []totals.Set) []string {
	names := []string{budget.All}
	for _, group := range groups {
		names = append(names, group.Name)
	}
	return names
}
