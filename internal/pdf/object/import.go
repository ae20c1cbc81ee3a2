package object

import "maps"

// New returns a file with an empty catalog, to import others into. Rewrite gives it the highest of their versions.
func New() *File {
	f := newFile(nil)
	f.Trailer = Dict{"Root": f.Add(Dict{"Type": Name("Catalog")})}
	return f
}

// Importer copies objects from one file into another, each of them once. Streams share their data with the source.
type Importer struct {
	target, source *File
	adapt          func(Dict)
	numbers        map[Int]Ref // in the target, by their number in the source
	waiting        []Ref
}

// Importer returns an importer into f. It gives adapt each dictionary before copying what that holds,
// so what adapt reads and writes there are the source's references. The source stays as it is.
func (f *File) Importer(source *File, adapt func(Dict)) *Importer {
	form := source.outerForm()
	f.imported = outerForm{max(f.imported.header, form.header), f.imported.packing || form.packing, f.imported.size + form.size}
	return &Importer{target: f, source: source, adapt: adapt, numbers: map[Int]Ref{}}
}

// Import copies o with all that it leads to, and returns the copy.
func (im *Importer) Import(o Object) Object {
	copied := im.copy(o)
	// A queue, because chains of references are as long as a file likes.
	for len(im.waiting) > 0 && im.target.err == nil {
		old := im.waiting[0]
		im.waiting = im.waiting[1:]
		next := im.copy(im.source.Resolve(old))
		im.target.Spend(weight(next))
		im.target.Set(im.numbers[old.ObjectNumber], next)
	}
	return copied
}

func (im *Importer) copy(o Object) Object {
	switch o := o.(type) {
	case Ref:
		if _, known := im.numbers[o.ObjectNumber]; !known {
			im.numbers[o.ObjectNumber] = im.target.Add(nil)
			im.waiting = append(im.waiting, o)
		}
		return im.numbers[o.ObjectNumber]
	case Array:
		items := make(Array, len(o))
		for i, item := range o {
			items[i] = im.copy(item)
		}
		return items
	case Dict:
		return im.copyDict(o)
	case Stream:
		return Stream{Dict: im.copyDict(o.Dict), Raw: o.Raw}
	}
	return o
}

func (im *Importer) copyDict(original Dict) Dict {
	dict := make(Dict, len(original))
	maps.Copy(dict, original)
	im.adapt(dict)
	for key, value := range dict {
		dict[key] = im.copy(value)
	}
	return dict
}
