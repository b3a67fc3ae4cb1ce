// Generate writes the bundled price table; `make prices` runs it. It takes a folder in which the npm
// packages @pydantic/genai-prices and @earendil-works/pi-ai are unpacked, and prints the table.
//
// The first source that has a model sets its price: the vendors' own lists, and then gateways for
// the models that those lack. genai-prices leads among the vendors' lists, because its rates have dates.
// Where pi-ai's newer figure differs, that is reported for a maintainer to look into.
package main

import (
	"log"
	"os"
	"path/filepath"
)

// The vendors' lists, by each package's name for them.
var (
	genaiVendors = []string{
		"anthropic", "openai", "google", "x-ai", "deepseek", "moonshotai", "zai", "minimax", "mistral", "meta",
	}
	piVendors = []string{
		"anthropic", "openai", "google", "xai", "deepseek", "moonshotai", "kimi-coding", "zai", "minimax", "mistral",
		"meta", "xiaomi",
	}
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: generate DIR")
	}
	if err := generate(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func generate(dir string) error {
	genai, err := readGenai(filepath.Join(dir, "genai-prices"))
	if err != nil {
		return err
	}
	pi, err := readPi(filepath.Join(dir, "pi-ai"))
	if err != nil {
		return err
	}
	additions, err := readAdditions()
	if err != nil {
		return err
	}
	gateways := [][]offer{
		pi.lists["vercel-ai-gateway"], pi.lists["opencode"], genai.lists["github-copilot"],
		pi.lists["openrouter"], genai.lists["openrouter"],
	}

	table := newTable()
	for _, vendor := range genaiVendors {
		table.addVendor(genai.lists[vendor])
	}
	for _, vendor := range piVendors {
		table.reportDifferences(pi.lists[vendor], pi.date)
		table.addVendor(pi.lists[vendor])
	}
	if err := additions.addAliases(table); err != nil {
		return err
	}
	for _, gateway := range gateways {
		table.addGateway(gateway)
	}
	for _, gateway := range gateways {
		table.addTiers(gateway)
	}
	table.addCloudNames(pi.lists["amazon-bedrock"])
	if err := additions.addDefaults(table); err != nil {
		return err
	}
	return table.write(os.Stdout, pi.date, genai.manifest, pi.manifest)
}
