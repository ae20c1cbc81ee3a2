// Package images holds the Dockerfiles of the functions that are too large for a zip file.
// Each is built in a folder that holds only itself, the function's program, named bootstrap, and the operator's messages.
package images

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/paraph/paraph/internal/lang"
)

var (
	// LibreOffice is for the function that converts a DOCX.
	//go:embed libreoffice.Dockerfile
	LibreOffice []byte

	// Fonts is for the functions that check or draw people's text.
	//go:embed fonts.Dockerfile
	Fonts []byte
)

// Stage fills an empty folder with the sources of an image: the program, and the operator's messages if any lie beside it.
func Stage(folder string, dockerfile []byte, program string) error {
	messages, err := os.ReadFile(filepath.Join(filepath.Dir(program), lang.ReplacementsFile))
	if errors.Is(err, fs.ErrNotExist) {
		messages, err = lang.Replacements{}.JSON(), nil
	}
	return errors.Join(err, StageProgram(folder, program, messages), os.WriteFile(filepath.Join(folder, "Dockerfile"), dockerfile, 0o644))
}

// StageProgram puts a program and the operator's messages into a folder. Whatever the umask, any user may run the one
// and read the other, since an image or a zip file keeps their modes and Lambda does not run as their owner.
func StageProgram(folder, program string, messages []byte) error {
	code, err := os.ReadFile(program)
	if err != nil {
		return fmt.Errorf("read a built program: %w", err)
	}
	write := func(name string, content []byte, mode fs.FileMode) error {
		path := filepath.Join(folder, name)
		return errors.Join(os.WriteFile(path, content, mode), os.Chmod(path, mode))
	}
	return errors.Join(write("bootstrap", code, 0o755), write(lang.ReplacementsFile, messages, 0o644))
}
