// Package bundle joins a script or a style sheet with all that it imports, so that a browser needs one request for it.
// It runs in the service, which spares the project a build step.
package bundle

import (
	"fmt"
	"io/fs"
	"path"

	esbuild "github.com/evanw/esbuild/pkg/api"
)

var loaders = map[string]esbuild.Loader{".js": esbuild.LoaderJS, ".css": esbuild.LoaderCSS}

// Of returns a file with its imports, less comments and spaces. Names and syntax stay, so a browser's error can be read.
// A file of another kind is returned as it is. Two bundles on one page share no state: each has its own copy of a module.
func Of(files fs.FS, name string) ([]byte, error) {
	if _, known := loaders[path.Ext(name)]; !known {
		return fs.ReadFile(files, name)
	}
	built := esbuild.Build(esbuild.BuildOptions{
		EntryPoints: []string{name}, Plugins: []esbuild.Plugin{readingFrom(files)},
		Bundle: true, Format: esbuild.FormatESModule, MinifyWhitespace: true,
	})
	if len(built.Errors) > 0 {
		return nil, fmt.Errorf("bundle %s: %s", name, esbuild.FormatMessages(built.Errors, esbuild.FormatMessagesOptions{})[0])
	}
	return built.OutputFiles[0].Contents, nil
}

// readingFrom keeps esbuild off the disk. A url() in a style sheet is left for the browser to fetch.
func readingFrom(files fs.FS) esbuild.Plugin {
	const namespace = "files"
	return esbuild.Plugin{Name: namespace, Setup: func(build esbuild.PluginBuild) {
		build.OnResolve(esbuild.OnResolveOptions{Filter: "."}, func(asked esbuild.OnResolveArgs) (esbuild.OnResolveResult, error) {
			if asked.Kind == esbuild.ResolveCSSURLToken {
				return esbuild.OnResolveResult{Path: asked.Path, External: true}, nil
			}
			return esbuild.OnResolveResult{Path: path.Join(path.Dir(asked.Importer), asked.Path), Namespace: namespace}, nil
		})
		build.OnLoad(esbuild.OnLoadOptions{Filter: "."}, func(asked esbuild.OnLoadArgs) (esbuild.OnLoadResult, error) {
			content, err := fs.ReadFile(files, asked.Path)
			return esbuild.OnLoadResult{Contents: new(string(content)), Loader: loaders[path.Ext(asked.Path)]}, err
		})
	}}
}
