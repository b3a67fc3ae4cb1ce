package config

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/spf13/pflag"

	"astore/extract/record"
	"astore/transform/pricing"
)

// resolveOverrides returns the settings of a config file whose third line is the given one.
func resolveOverrides(t *testing.T, line string) (*Settings, error) {
	t.Helper()
	return resolveFile(t, "tz: '+09:00'\nprice_overrides:\n  "+line)
}

func resolveFile(t *testing.T, text string) (*Settings, error) {
	t.Helper()
	home := t.TempDir()
	path := filepath.Join(home, "config.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	flags := DeclareFlags(pflag.NewFlagSet("test", pflag.ContinueOnError))
	return flags.Resolve(map[string]string{"HOME": home, "ASTORE_CONFIG": path})
}

func TestAnOverrideBeginsWithItsLocalDayAndFillsInCacheRates(t *testing.T) {
	settings, err := resolveOverrides(t, `- {model: local, from: 2026-03-03, input: $2, output: "8", cache_write: 2.5}`)
	if err != nil {
		t.Fatal(err)
	}
	start := record.TimeOf(time.Date(2026, time.March, 2, 15, 0, 0, 0, time.UTC))
	want := pricing.TokenRates{Input: 2, Output: 8, CacheRead: 2, CacheWrite: 2.5, CacheWrite1h: 2.5}
	rates := settings.Prices().Resolve("local", "", "")
	if len(rates) != 1 || rates[0].From != start || rates[0].TokenRates != want {
		t.Errorf("got %+v", rates)
	}
}

func TestTheAdviceForAnUnpricedModelIsValidConfig(t *testing.T) {
	const model = `odd: "name" #1`
	_, entries, _ := strings.Cut(new(pricing.Table).UnpricedAdvice(model), "price_overrides: ")
	settings, err := resolveOverrides(t, entries)
	if err != nil || settings.Prices().Resolve(model, "", "") == nil {
		t.Errorf("%s gave no price: %v", entries, err)
	}
}

func TestAWrongOverrideNamesItsCause(t *testing.T) {
	for line, want := range map[string]string{
		"- {input: 1, output: 2}":                             "entry 1 of price_overrides in the config file is wrong: it names no model",
		"- {model: m, input: 1}":                              "m needs both input and output",
		"- {model: m, input: 1, output: }":                    "m needs both input and output",
		"- {model: m, same_as: gpt-5, cache_read: 1}":         "both same_as and rates",
		"- {model: m, same_as: gpt-0}":                        "gpt-0, which has no price",
		"- {model: m, from: 03/04/2026, input: 1, output: 2}": "not a day such as 2026-03-01",
		"- {model: m, input: -1, output: 2}":                  `line 3: "-1" is not an amount`,
		"- {model: m, input: NaN, output: 2}":                 `line 3: "NaN" is not an amount`,
		"- {model: m, input: '1,5', output: 2}":               `line 3: "1,5" is not an amount`,
		"- {model: m, input: 3e-6, output: 15e-6}":            "the price of one token",
		"- {model: m, input: 1, answer: 2}":                   "line 3: field answer not found",
		"m: {input: 1, output: 2}":                            "line 3: cannot unmarshal !!map into a list",
	} {
		_, err := resolveOverrides(t, line)
		if _, isInvalid := errors.AsType[InvalidError](err); !isInvalid || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		} else if strings.Contains(err.Error(), "config.priceOverride") {
			t.Errorf("%s: the error names a Go type: %v", line, err)
		}
	}
}
