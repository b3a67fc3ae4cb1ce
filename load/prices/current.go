package prices

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"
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
	models, err := parseLiteLLM(data)
	if err != nil {
		return Current{}, malformed(name, err)
	}
	models = asRecorded(withoutFree(models))
	if len(models) == 0 {
		return Current{}, malformed(name, errors.New("every model has an output rate of 0; price_overrides can make one free"))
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

// withoutFree drops the models whose output costs nothing. LiteLLM lists embeddings so, and models
// whose price it does not know.
func withoutFree(models pricing.Models) pricing.Models {
	priced := pricing.Models{}
	for key, model := range models {
		if model.Prices[0].Steps[0].Output > 0 {
			priced[key] = model
		}
	}
	return priced
}

// vendorPrefixes mark the models that LiteLLM lists under their own vendor's name.
var vendorPrefixes = []string{"gemini", "xai", "deepseek", "moonshot", "zai", "minimax", "mistral", "dashscope"}

// asRecorded renames xai/grok-4 to grok-4, as clients record it, unless that name is listed too.
func asRecorded(models pricing.Models) pricing.Models {
	renamed := pricing.Models{}
	for _, key := range models.Keys() {
		model := models[key]
		vendor, name, _ := strings.Cut(model.Name, "/")
		isTaken := models[pricing.Key(name)].Name != "" || renamed[pricing.Key(name)].Name != ""
		if name != "" && slices.Contains(vendorPrefixes, vendor) && !isTaken {
			model.Name = name
		}
		renamed[pricing.Key(model.Name)] = model
	}
	return renamed
}
