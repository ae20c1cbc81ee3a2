package object

import (
	"cmp"
	"regexp"
	"slices"
)

// packSize is how many objects share an object stream, and so are unpacked to read one of them.
const packSize = 200

var headerPattern = regexp.MustCompile(`^%PDF-(1\.[0-7]|2\.0)`)

// outerForm is what a rewritten file takes over from the files that it is made of.
type outerForm struct {
	header  string
	packing bool // it has object streams
	size    int
}

func (f *File) outerForm() outerForm {
	if f.data == nil {
		return f.imported
	}
	return outerForm{
		header:  cmp.Or(headerPattern.FindString(f.source(HeaderOffset(f.data))), "%PDF-1.7"),
		packing: slices.ContainsFunc(f.locations, func(at location) bool { return at.kind == inPack }),
		size:    len(f.data),
	}
}

// Rewrite returns a new, unencrypted file of one revision that holds every object the document still uses.
// It has object streams only if the original has, since the first part of PDF/A forbids them.
func (f *File) Rewrite() ([]byte, error) {
	form := f.outerForm()
	header, packing := form.header, form.packing
	if packing {
		header = max(header, "%PDF-1.5")
	}
	w := &rewriter{file: f, numbers: map[Int]Ref{}}
	w.body = encoder{out: make([]byte, 0, form.size+form.size/8), renumber: w.renumber}
	w.members.renumber = w.renumber
	w.body.printf("%s\n%%\xE2\xE3\xCF\xD3\n", header)

	trailer := Dict{}
	for _, key := range []string{"Root", "Info"} {
		if f.Dict(f.Trailer[key]) != nil {
			trailer[key] = w.renumber(f.Numbered(f.Trailer[key]))
		}
	}
	for i := 0; i < len(w.queue) && f.err == nil; i++ {
		old := w.queue[i]
		if o := f.Resolve(old); packing && f.packable(o) {
			w.pack(w.numbers[old.ObjectNumber], o)
		} else {
			w.write(w.numbers[old.ObjectNumber], o)
		}
	}
	w.closePack()

	w.body.renumber = nil
	trailer["Size"], trailer["ID"] = Int(len(w.objects)+1), f.identifier(w.body.out)
	w.body.finish(w.objects, trailer, 0, packing)
	return w.body.out, f.err
}

// packable leaves out the page tree, which every seal reads.
func (f *File) packable(o Object) bool {
	if _, isStream := o.(Stream); isStream {
		return false
	}
	kind := f.Name(f.Dict(o)["Type"])
	return kind != "Page" && kind != "Pages" && kind != "Catalog"
}

type rewriter struct {
	file    *File
	body    encoder
	queue   []Ref       // old references, in the order in which they were met
	numbers map[Int]Ref // new references by old number
	objects []written   // by new number, from 1

	// The object stream that is being filled.
	packRef        Ref
	packed         int
	index, members encoder
}

func (w *rewriter) newRef() Ref {
	ref := Ref{ObjectNumber: Int(len(w.objects) + 1)}
	w.objects = append(w.objects, written{ref: ref})
	return ref
}

func (w *rewriter) renumber(old Ref) Object {
	if w.file.Resolve(old) == nil {
		return nil
	}
	if _, queued := w.numbers[old.ObjectNumber]; !queued {
		w.queue = append(w.queue, old)
		w.numbers[old.ObjectNumber] = w.newRef()
	}
	return w.numbers[old.ObjectNumber]
}

func (w *rewriter) write(ref Ref, o Object) {
	w.objects[ref.ObjectNumber-1].offset = len(w.body.out)
	w.body.numbered(ref, o)
}

func (w *rewriter) pack(ref Ref, o Object) {
	if w.packed == 0 {
		w.packRef = w.newRef()
	}
	w.objects[ref.ObjectNumber-1] = written{ref: ref, offset: w.packed, pack: w.packRef.ObjectNumber}
	w.index.printf("%d %d ", ref.ObjectNumber, len(w.members.out))
	w.members.value(o)
	w.members.printf("\n")
	if w.packed++; w.packed == packSize {
		w.closePack()
	}
}

func (w *rewriter) closePack() {
	if w.packed == 0 {
		return
	}
	dict := Dict{"Type": Name("ObjStm"), "N": Int(w.packed), "First": Int(len(w.index.out))}
	w.write(w.packRef, Compress(dict, append(w.index.out, w.members.out...)))
	w.packed, w.index.out, w.members.out = 0, w.index.out[:0], w.members.out[:0]
}
