package pdf

import (
	"crypto/sha256"
	"maps"
	"slices"

	"github.com/paraph/paraph/internal/pdf/layers"
	"github.com/paraph/paraph/internal/pdf/object"
)

// addCatalog takes over what a part says of itself as a whole. Its pages start at the index first.
func (j *joiner) addCatalog(p *joinedPart, first int) {
	f, own, catalog := p.source, p.source.Catalog(), j.file.Catalog()
	eachNamed(f, "EmbeddedFiles", func(name, specification object.Object) {
		j.attachments.add(string(f.Bytes(name)), p.Import(specification))
	})
	// The file's own links no longer need these, but addresses that end in #name do.
	for _, name := range slices.Sorted(maps.Keys(p.named)) {
		if view := p.explicit(p.named[name]); view != nil && name != "" {
			j.destinations.add(name, p.Import(view))
		}
	}
	for _, key := range []string{"AF", "Threads"} {
		extend(catalog, key, p.importList(own[key])...)
	}
	for developer, extension := range f.Dict(own["Extensions"]) {
		j.file.Edit(catalog, "Extensions")[developer] = p.Import(extension)
	}
	if version := f.Name(own["Version"]); version > j.file.Name(catalog["Version"]) {
		catalog["Version"] = object.Name(version)
	}
	if p.number == 1 {
		catalog["Lang"] = p.Import(own["Lang"])
	}
	j.addLabels(p, first)
	j.addLayers(p)
	j.addIntents(p, first)
}

func (j *joiner) finishCatalog() {
	f, catalog := j.file, j.file.Catalog()
	for key, tree := range map[string]nameTree{"EmbeddedFiles": j.attachments, "Dests": j.destinations} {
		if len(tree) > 0 {
			f.Edit(catalog, "Names")[key] = tree.write(f)
		}
	}
	if j.labelled {
		catalog["PageLabels"] = object.Dict{"Nums": j.labels}
	}
	catalog["PageMode"] = object.Name("UseOutlines")
	j.finishIntents()
}

// extend appends to the direct array dict[key], which stays absent while it has no items.
func extend(dict object.Dict, key string, items ...object.Object) {
	if len(items) > 0 {
		list, _ := dict[key].(object.Array)
		dict[key] = append(list, items...)
	}
}

// addLabels keeps a part's page labels. Pages that have none are called by their place in the joined file.
func (j *joiner) addLabels(p *joinedPart, first int) {
	ranges := map[int]object.Object{0: object.Dict{"S": object.Name("D"), "St": object.Int(first + 1)}}
	eachInTree(p.source, p.source.Catalog()["PageLabels"], "Nums", func(key, label object.Object) {
		if index := p.source.Int(key); index >= 0 && index < len(p.pages) && p.source.Dict(label) != nil {
			ranges[index], j.labelled = p.Import(label), true
		}
	})
	for _, index := range slices.Sorted(maps.Keys(ranges)) {
		j.labels = append(j.labels, object.Int(first+index), ranges[index])
	}
}

// addLayers keeps each layer on or off. A viewer lists a part's layers under its name.
func (j *joiner) addLayers(p *joinedPart) {
	own := p.source.Dict(p.source.Catalog()["OCProperties"])
	groups := p.source.Array(own["OCGs"])
	if len(groups) == 0 {
		return
	}
	properties := j.file.Edit(j.file.Catalog(), "OCProperties")
	configuration, ownConfiguration := j.file.Edit(properties, "D"), p.source.Dict(own["D"])
	extend(properties, "OCGs", p.importList(groups)...)
	shown := layers.Of(p.source)
	for _, group := range groups {
		if shown.Hides(group) {
			extend(configuration, "OFF", p.Import(group))
		}
	}
	for _, key := range []string{"Locked", "RBGroups"} {
		extend(configuration, key, p.importList(ownConfiguration[key])...)
	}
	if order := p.importList(ownConfiguration["Order"]); len(order) > 0 {
		extend(configuration, "Order", append(object.Array{object.Text(p.name)}, order...))
	}
}

// outputIntents say which device a part's colours are meant for.
type outputIntents struct {
	list, pages object.Array
	profiles    [sha256.Size]byte
}

func (j *joiner) addIntents(p *joinedPart, first int) {
	intents := outputIntents{list: p.importList(p.source.Catalog()["OutputIntents"]), pages: j.pages[first:]}
	digest := sha256.New()
	for _, intent := range intents.list {
		profile, _ := j.file.Stream(j.file.Dict(intent)["DestOutputProfile"])
		digest.Write(profile.Raw)
	}
	digest.Sum(intents.profiles[:0])
	j.intents = append(j.intents, intents)
}

// finishIntents states the intents for the whole file if the parts agree. Otherwise each page states its own,
// since one part's profile would change the colours of the others.
func (j *joiner) finishIntents() {
	if !slices.ContainsFunc(j.intents, func(other outputIntents) bool { return other.profiles != j.intents[0].profiles }) {
		extend(j.file.Catalog(), "OutputIntents", j.intents[0].list...)
		return
	}
	for _, intents := range j.intents {
		for _, page := range intents.pages {
			if dict := j.file.Dict(page); dict["OutputIntents"] == nil {
				extend(dict, "OutputIntents", intents.list...)
			}
		}
	}
}
