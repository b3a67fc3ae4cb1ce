package prices

import (
	"fmt"
	"os"

	"astore/extract/record"
	"astore/load/storedir"
	"astore/transform/pricing"
)

// Read returns a table that has only the prices of a file in LiteLLM's format, dated by that file.
func Read(path string) (*pricing.Table, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, unreadable(path, err)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, unreadable(path, err)
	}
	models, err := parseLiteLLM(data)
	if err != nil {
		return nil, malformed(path, err)
	}
	list := pricing.List{Source: path, Date: record.TimeOf(info.ModTime()), Catalog: models}
	return &pricing.Table{Base: list, IsReplaced: true, Digest: record.HashOf(data)}, nil
}

func unreadable(source string, err error) error {
	return fmt.Errorf("cannot read the prices in %s: %w", source, storedir.Cause(err))
}

func malformed(source string, err error) error {
	return fmt.Errorf("the prices in %s are wrong: %w", source, err)
}
