# What neither package has as data, each with its source. A package's own figure always wins.

# Antigravity names these models without "-preview", which their only API ids have.
aliases:
  gemini-3-flash: gemini-3-flash-preview
  gemini-3-pro: gemini-3-pro-preview
  gemini-3.1-pro: gemini-3.1-pro-preview

# A pattern is matched against the name with dashes for its dots.
defaults:
  # LiteLLM's model_prices_and_context_window.json, as of 2026-07-24.
  - models: ^claude-sonnet-4$
    long_context: {above: 200000, input: 6, output: 22.5, cacheread: 0.6, cachewrite: 7.5}

  # pi-ai's calculateCost, and every Claude model in genai-prices.
  - models: ^claude-
    hour_cache_factor: 2

  # Every model since Claude 3.5 in genai-prices, and what Claude Code 2.1.358 charges for claude-opus-5-6.
  - models: ^claude-[a-z]+-[4-9]
    web_search: 0.01

  # inference_geo "us", which exists from version 4.6 on: https://docs.aws.amazon.com/claude-platform/latest/userguide/data-residency.html
  # Claude Code 2.1.358 charges the same.
  - models: ^claude-[a-z]+-(4-[6-9]|[5-9])
    regions: {us: 1.1}

  # The fee of every GPT-6 model in genai-prices, and the factor in pi-ai's getServiceTierCostMultiplier.
  - models: ^gpt-6(-\d+)?-(astra|sol|terra|luna)$
    web_search: 0.01
    tiers: {flex: 0.5}
