package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/paraph/paraph/images"
	"github.com/paraph/paraph/internal/lang"
)

// stageWithMessages fills a folder with a copy of each program, and the operator's messages beside it.
// They travel with the code, so a function needs no call to get them, and a rollback restores the earlier words.
func (d deployment) stageWithMessages(folder string) error {
	messages, err := lang.ReadReplacements(d.Messages)
	if err != nil {
		return err
	}
	for _, f := range d.functions {
		staged := filepath.Join(folder, string(f.Program))
		if _, err := os.Stat(staged); err == nil {
			continue
		}
		if err := os.Mkdir(staged, 0o755); err != nil {
			return fmt.Errorf("make a folder for a program: %w", err)
		}
		if err := images.StageProgram(staged, filepath.Join(d.programs, string(f.Program), "bootstrap"), messages.JSON()); err != nil {
			return err
		}
	}
	return nil
}
