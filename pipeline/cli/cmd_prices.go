package cli

import (
	"cmp"
	"fmt"
	"time"

	"github.com/spf13/pflag"

	"astore/load/prices"
	"astore/reports/rates"
)

var pricesCommand = &command{
	name: "prices", group: groupQuestions,
	summary:   "Show the rates that cost is estimated at, or update them",
	arguments: "[MODEL]", maxArgs: 1,
	details: "With --update, the argument is a file or an address with prices in LiteLLM's format.\n" +
		"Without one, LiteLLM's current table is downloaded.\n" +
		"Changed rates apply from today, so earlier responses keep their cost.",
	examples: []string{
		"astore prices claude-opus-4-6", "astore prices gemini --json", "astore prices --update", "astore prices --update prices.json",
	},
	setup: func(flags *pflag.FlagSet) action {
		a := &pricesAction{}
		a.declare(flags)
		flags.BoolVar(&a.update, "update", false, "get the current prices, from the network or a file")
		return a
	},
}

type pricesAction struct {
	display
	update bool
}

func (a *pricesAction) validate(in *invocation) error {
	// An empty argument, as from an unset variable, is no request to use the network.
	if a.update && len(in.args) > 0 && in.args[0] == "" {
		return usageError("the file or address to update from is empty")
	}
	return nil
}

func (a *pricesAction) run(in *invocation) error {
	argument := in.flags.Arg(0)
	now := time.Now().In(in.settings.Zone)
	if !a.update {
		return a.show(in, rates.NewList(in.settings.Prices(), argument, now))
	}
	update, err := updatePrices(in, cmp.Or(argument, prices.LiteLLMAddress), now)
	if err != nil {
		return fmt.Errorf("%w; no price was changed", err)
	}
	if table := in.settings.Prices(); table.IsReplaced {
		in.warn("The update has no effect while %s replaces the table.", table.Source())
	}
	return a.show(in, update)
}

func updatePrices(in *invocation, source string, now time.Time) (*rates.Update, error) {
	if !prices.IsAddress(source) {
		source = in.path(source)
	}
	current, err := prices.ReadCurrent(in.ctx, source)
	if err != nil {
		return nil, err
	}
	lock, err := in.settings.Dir.Lock(in.ctx, true)
	if err != nil {
		return nil, err
	}
	defer lock.Unlock()
	changes, err := prices.Update(lock, in.settings.Dir, current, now)
	if err != nil {
		return nil, err
	}
	return rates.NewUpdate(current.Source, changes, now), nil
}
