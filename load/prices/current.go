package prices

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"astore/transform/pricing"
)

// LiteLLMAddress is where LiteLLM publishes its table.
const LiteLLMAddress = "https://raw.githubusercontent.com/BerriAI/litellm/main/model_prices_and_context_window.json"

const (
	downloadTimeout = time.Minute
	// maxDownloadBytes is many times the size of LiteLLM's table.
	maxDownloadBytes = 32 << 20
)

// Current is a table of today's prices, to update from.
type Current struct {
	// Source names the file or the address, without any password or query.
	Source string
	Models pricing.Models
}

// IsAddress tells an address on the web from a path.
func IsAddress(source string) bool {
	source = strings.ToLower(source)
	return strings.HasPrefix(source, "https://") || strings.HasPrefix(source, "http://")
}

// ReadCurrent reads a table in LiteLLM's format from a file or an address.
func ReadCurrent(ctx context.Context, source string) (Current, error) {
	name, data, err := readSource(ctx, source)
	if err != nil {
		return Current{}, unreadable(name, err)
	}
	models, err := parseCurrent(data)
	if err != nil {
		return Current{}, malformed(name, err)
	}
	return Current{Source: name, Models: models}, nil
}

func readSource(ctx context.Context, source string) (name string, data []byte, err error) {
	if !IsAddress(source) {
		data, err = os.ReadFile(source)
		return source, data, err
	}
	address, err := url.Parse(source)
	if err != nil {
		return "that address", nil, errors.Unwrap(err)
	}
	name = address.Scheme + "://" + address.Host + address.Path
	if source == LiteLLMAddress {
		name = "LiteLLM"
	}
	data, err = download(ctx, source)
	if errors.Is(err, context.DeadlineExceeded) {
		return name, nil, errors.New("the server did not answer in time")
	}
	// The wrapper repeats the whole address.
	if urlError, isWrapped := errors.AsType[*url.Error](err); isWrapped {
		return name, nil, urlError.Err
	}
	return name, data, err
}

func download(ctx context.Context, address string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	data, err := io.ReadAll(io.LimitReader(response.Body, maxDownloadBytes+1))
	if len(data) > maxDownloadBytes {
		return nil, fmt.Errorf("the reply is larger than %d MiB", maxDownloadBytes>>20)
	}
	return data, err
}

// parseCurrent returns the vendors' own prices in a table of LiteLLM's format.
func parseCurrent(data []byte) (pricing.Models, error) {
	entries, err := decodeLiteLLM(data)
	if err != nil {
		return nil, err
	}
	models, err := vendorsOwn(entries).models()
	if err != nil {
		return nil, err
	}
	// LiteLLM lists embeddings with free output, and so it does models whose price it does not know.
	maps.DeleteFunc(models, func(_ string, model pricing.Model) bool { return model.Prices[0].Steps[0].Output == 0 })
	if len(models) == 0 {
		return nil, errors.New("every model has an output rate of 0; price_overrides can make one free")
	}
	return models, nil
}

// vendorPrefixes mark the models that LiteLLM lists under their own vendor's name.
var vendorPrefixes = []string{"gemini", "xai", "deepseek", "moonshot", "zai", "minimax", "mistral", "dashscope"}

// vendorsOwn drops the entries that LiteLLM has for each reseller of a model, which are most of its
// table. It renames xai/grok-4 to grok-4, as clients record it, unless that name is listed too.
func vendorsOwn(entries liteLLMEntries) liteLLMEntries {
	own := liteLLMEntries{}
	for name, entry := range entries {
		// A table that a user wrote names no providers.
		if !pricing.IsPrefixed(name) || !entry.has("litellm_provider") {
			own[name] = entry
		}
	}
	for _, vendor := range vendorPrefixes {
		for name, entry := range entries {
			plain, isVendors := strings.CutPrefix(name, vendor+"/")
			if isVendors && own[plain] == nil {
				own[plain] = entry
				delete(own, name)
			}
		}
	}
	return own
}
