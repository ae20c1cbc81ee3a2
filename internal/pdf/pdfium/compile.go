package pdfium

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	library "github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

const (
	// CacheVariable names a folder for the compiled PDFium, in place of the user's cache folder.
	CacheVariable = "PARAPH_PDFIUM_CACHE"
	// CompiledVariable names a cache folder that was filled earlier, as in an image. It is only read.
	CompiledVariable = "PARAPH_PDFIUM_COMPILED"
)

// entries matches the files of a cache folder. Their names say which wazero, processor and PDFium they are for.
const entries = "wazero-*/*"

// CacheFolder returns where the compiled PDFium is kept. Without a home, as on Lambda, it is a new temporary
// folder: it holds machine code, so it must not be one that another user could have filled.
var CacheFolder = sync.OnceValues(func() (string, error) {
	if folder := os.Getenv(CacheVariable); folder != "" {
		return folder, nil
	}
	cache, err := os.UserCacheDir()
	if folder := filepath.Join(cache, "paraph-pdfium"); err == nil && os.MkdirAll(folder, 0o700) == nil {
		return folder, nil
	}
	return os.MkdirTemp("", "paraph-pdfium-")
})

// Compiled reports whether a child is likely to start without compiling. It starts none.
func Compiled() bool {
	folder, _ := CacheFolder()
	return len(entriesOf(folder)) > 0 || len(entriesOf(os.Getenv(CompiledVariable))) > 0
}

// entriesOf returns the paths of a cache folder's entries, from that folder.
func entriesOf(folder string) []string {
	if folder == "" {
		return nil
	}
	names, _ := fs.Glob(os.DirFS(folder), entries)
	return slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, ".tmp") }) // still being written
}

// removeEntries reports whether it removed any.
func removeEntries(folder string) (removed bool) {
	for _, name := range entriesOf(folder) {
		removed = os.Remove(filepath.Join(folder, name)) == nil || removed
	}
	return removed
}

// load prepares PDFium in a child. A cache that is damaged or cannot be written costs time, and nothing else.
func load(m *memory) (library.Pool, error) {
	folder := os.Getenv(CacheVariable)
	if compiled := os.Getenv(CompiledVariable); compiled != "" {
		linkEntries(compiled, folder)
	}
	engines, err := compileInto(folder, m)
	if err != nil && removeEntries(folder) {
		engines, err = compileInto(folder, m)
	}
	if err != nil {
		return compile(wazero.NewCompilationCache(), m)
	}
	return engines, nil
}

// linkEntries lets one cache folder use the entries of another. wazero cannot be given the read-only one itself:
// where no entry fits, it would compile and then fail to store the result. An entry that cannot be linked is compiled.
func linkEntries(from, to string) {
	from, _ = filepath.Abs(from)
	for _, name := range entriesOf(from) {
		if link := filepath.Join(to, name); os.MkdirAll(filepath.Dir(link), 0o700) == nil {
			_ = os.Symlink(filepath.Join(from, name), link)
		}
	}
}

func compileInto(folder string, m *memory) (library.Pool, error) {
	if folder == "" {
		return nil, errors.New(CacheVariable + " names no folder")
	}
	cache, err := wazero.NewCompilationCacheWithDir(folder)
	if err != nil {
		return nil, err
	}
	return compile(cache, m)
}

func compile(cache wazero.CompilationCache, m *memory) (library.Pool, error) {
	ctx := experimental.WithCompilationWorkers(context.Background(), runtime.NumCPU())
	return webassembly.Init(webassembly.Config{
		Context:  experimental.WithMemoryAllocator(ctx, m),
		MaxTotal: 1,
		FSConfig: fontView(),
		RuntimeConfig: wazero.NewRuntimeConfig().
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithCompilationCache(cache),
		Stdout: io.Discard,
		Stderr: io.Discard,
	})
}
