package main

import (
	"encoding/json"
	"io"
	"log"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"astore/extract/record"
	"astore/transform/pricing"
)

// table is the bundled table while it is being put together.
type table struct {
	models pricing.Models
	// lookup finds a name among the models as astore will.
	lookup *pricing.Table
}

func newTable() *table {
	models := pricing.Models{}
	return &table{models: models, lookup: &pricing.Table{Base: pricing.List{Catalog: models}}}
}

func (t *table) has(name string) bool { return len(t.lookup.History(name)) > 0 }

func (t *table) set(model pricing.Model) { t.models[pricing.Key(model.Name)] = model }

// addModel adds a model with its own copy of the prices, which later steps change.
func (t *table) addModel(name string, prices pricing.History) {
	prices = slices.Clone(prices)
	for i := range prices {
		prices[i].Steps = slices.Clone(prices[i].Steps)
		prices[i].Tiers = maps.Clone(prices[i].Tiers)
	}
	t.set(pricing.Model{Name: name, Prices: prices})
}

var (
	// modelName leaves out fine-tuned models, a gateway's variants and the beginnings of names.
	modelName = regexp.MustCompile(`^[a-z0-9][a-z0-9.-]*[a-z0-9]$`)
	// notForCoding matches models for other media, and those from before there were coding agents.
	notForCoding = regexp.MustCompile(`audio|realtime|transcribe|tts|image|live|voice|voxtral|vision|robotics|` +
		`healthcare|search|moderation|embed|banana|davinci|babbage|curie|^ada|^text-|^gpt-3|^claude-(2|v)|-20\d\d$`)
)

func isUsable(name string) bool {
	return modelName.MatchString(name) && !notForCoding.MatchString(name)
}

// addVendor adds the models of a vendor's own list that the table lacks, with their other names.
func (t *table) addVendor(offers []offer) {
	var added []offer
	for _, o := range offers {
		o.name = o.usualName()
		// A dated release can have a price of its own, which only genai-prices' ids show.
		isNew := !t.has(o.name) || o.otherNames != nil && t.models[pricing.Key(o.name)].Name == ""
		if isUsable(o.name) && isNew {
			t.addModel(o.name, o.prices)
			added = append(added, o)
		}
	}
	for _, o := range added {
		for _, other := range o.otherNames {
			other = strings.ToLower(other)
			switch {
			case !isUsable(other) || t.has(other):
			case slices.Equal(nameParts(other), nameParts(o.name)):
				t.set(pricing.Model{Name: other, AliasOf: o.name})
			default:
				t.addModel(other, o.prices)
			}
		}
	}
}

// usualName prefers claude-opus-4 to claude-opus-4-0, since that is what its dated name shortens to.
func (o offer) usualName() string {
	name := strings.ToLower(o.name)
	for _, suffix := range []string{"-0", "-latest"} {
		if shorter, isCut := strings.CutSuffix(name, suffix); isCut && slices.Contains(o.otherNames, shorter) {
			return shorter
		}
	}
	return name
}

// nameParts is the same for names that differ only in the order of their parts, a ".0" or "-latest".
func nameParts(name string) []string {
	parts := strings.Split(pricing.Key(name), "-")
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "0" || part == "latest" })
	// The parts of a version keep their order: 4.5 is not 5.4.
	slices.SortStableFunc(parts, func(a, b string) int {
		return strings.Compare(strings.Trim(a, "0123456789"), strings.Trim(b, "0123456789"))
	})
	return parts
}

// addGateway adds the models of a gateway that the table lacks, without the vendor's prefix. A name
// without a version, such as "auto", could be anyone's.
func (t *table) addGateway(offers []offer) {
	for _, o := range offers {
		name := strings.ToLower(path.Base(o.name))
		hasVersion := strings.ContainsAny(name, "0123456789")
		if isUsable(name) && hasVersion && !strings.HasSuffix(name, "-batch") && !t.has(name) {
			t.addModel(name, o.prices)
		}
	}
}

// gatewayTiers are the tiers that a gateway sells as models of their own, by vendor and suffix.
var gatewayTiers = []struct {
	vendor, suffix string
	tiers          []string
}{
	{vendor: "anthropic", suffix: "-fast", tiers: []string{"fast"}},
	{vendor: "anthropic", suffix: "-batch", tiers: []string{"batch"}},
	{vendor: "openai", suffix: "-fast", tiers: []string{"fast", "priority"}},
	{vendor: "openai", suffix: "-batch", tiers: []string{"batch"}},
}

// addTiers gives a model the tiers that it lacks and that a gateway has.
func (t *table) addTiers(offers []offer) {
	for _, o := range offers {
		for _, kind := range gatewayTiers {
			name, isTier := strings.CutSuffix(o.name, kind.suffix)
			if !isTier || path.Dir(name) != kind.vendor {
				continue
			}
			prices := t.models[pricing.Key(path.Base(name))].Prices
			for i := range prices {
				factor := pricing.Round(latestInput(o.prices) / latestInput(prices))
				for _, tier := range kind.tiers {
					prices[i].Tiers = withDefaults(prices[i].Tiers, map[string]float64{tier: factor})
				}
			}
		}
	}
}

// withDefaults returns the factors, and the defaults for those that are missing.
func withDefaults(factors, defaults map[string]float64) map[string]float64 {
	merged := map[string]float64{}
	maps.Copy(merged, defaults)
	maps.Copy(merged, factors)
	return merged
}

// maxSurcharge is what clouds add for a regional endpoint. A larger difference means that a cloud has
// not followed a price cut, which a factor would misstate for the time before the cut.
const maxSurcharge = 1.1

// addCloudNames adds a cloud's names for Claude and GPT models where the lookup would misprice them.
func (t *table) addCloudNames(offers []offer) {
	// A name with a region falls back on the one without, so that goes first.
	slices.SortStableFunc(offers, func(a, b offer) int { return len(a.name) - len(b.name) })
	for _, o := range offers {
		usualName := t.lookup.Canonical(o.name)
		isResold := strings.HasPrefix(usualName, "claude-") || strings.HasPrefix(usualName, "gpt-")
		if !isResold || strings.HasPrefix(usualName, "gpt-oss") || !t.has(usualName) {
			continue
		}
		factor := pricing.Round(latestInput(o.prices) / latestInput(t.lookup.History(usualName)))
		if factor <= maxSurcharge && latestInput(o.prices) != latestInput(t.lookup.History(o.name)) {
			t.set(pricing.Model{Name: o.name, AliasOf: usualName, Factor: factor})
		}
	}
}

func latestInput(prices pricing.History) float64 { return prices[len(prices)-1].Steps[0].Input }

// reportDifferences logs the models whose rates in a vendor's list differ from the table's.
func (t *table) reportDifferences(offers []offer, date record.Time) {
	for _, o := range offers {
		price := t.lookup.History(o.name).At(date)
		if price == nil {
			continue
		}
		kept := price.Steps[0]
		other := o.prices[0].Steps[0]
		if kept.Input != other.Input || kept.Output != other.Output {
			log.Printf("%s: kept %g and %g of %s; %s has %g and %g",
				o.name, kept.Input, kept.Output, price.Source, o.prices[0].Source, other.Input, other.Output)
		}
	}
}

// write prints a line that describes the table, and then one for each model.
func (t *table) write(out io.Writer, date record.Time, packages ...manifest) error {
	header := struct {
		Source   string      `json:"source"`
		Date     record.Time `json:"date"`
		Packages []manifest  `json:"packages"`
		Note     string      `json:"note"`
	}{Date: date, Packages: packages, Note: "Generated by make prices; do not edit."}
	var names []string
	for _, each := range packages {
		names = append(names, path.Base(each.Name))
	}
	header.Source = strings.Join(names, " and ")

	encoder := json.NewEncoder(out)
	if err := encoder.Encode(header); err != nil {
		return err
	}
	for _, key := range t.models.Keys() {
		if err := encoder.Encode(t.models[key]); err != nil {
			return err
		}
	}
	return nil
}
