package pdftest

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"strings"
)

// Standard is a standard for tagged files, as the metadata that claims it.
type Standard string

// The standards.
const (
	UA1 Standard = `xmlns:pdfuaid="http://www.aiim.org/pdfua/ns/id/" pdfuaid:part="1"`
	UA2 Standard = `xmlns:pdfuaid="http://www.aiim.org/pdfua/ns/id/" pdfuaid:part="2" pdfuaid:rev="2024"`
	A1a Standard = `xmlns:pdfaid="http://www.aiim.org/pdfa/ns/id/" pdfaid:part="1" pdfaid:conformance="A"`
	A2a Standard = `xmlns:pdfaid="http://www.aiim.org/pdfa/ns/id/" pdfaid:part="2" pdfaid:conformance="A"`
)

// TaggedPlaceholder ends the paragraph on the first page of a Tagged file. Its letters take 6 points each, from x = 108 on the line y = 700.
const TaggedPlaceholder = "{{date}}"

// Tagged describes a file that meets a standard. Its first page has a heading, a paragraph, a filled text field,
// a ticked box and a hidden field. Its second has a paragraph, and a comment in the square from 300 300 to 400 400.
type Tagged struct {
	Standard Standard
	// Heading is the type of the heading, H1 if not given.
	Heading string
	// Tree is as in Document.
	Tree string
	// ParentTree replaces the source of the parent tree's root. TaggedLeaves is the same tree with /Kids.
	ParentTree string
}

// TaggedLeaves is a Tagged.ParentTree.
const TaggedLeaves = "<< /Kids [22 0 R] >>"

const taggedParents = "/Nums [0 [9 0 R 10 0 R] 1 [14 0 R] 2 11 0 R 3 12 0 R 4 13 0 R 5 15 0 R]"

const taggedMetadata = `<?xpacket begin="" id="W5M0MpCehiHzreSzNTczkc9d"?><x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><rdf:Description rdf:about="" %s/>
<rdf:Description rdf:about="" xmlns:dc="http://purl.org/dc/elements/1.1/">
<dc:title><rdf:Alt><rdf:li xml:lang="x-default">Agreement</rdf:li></rdf:Alt></dc:title>
</rdf:Description></rdf:RDF></x:xmpmeta><?xpacket end="w"?>`

const asciiMap = `/CIDInit /ProcSet findresource begin 12 dict begin begincmap /CMapName /ASCII def /CMapType 2 def
1 begincodespacerange <00> <FF> endcodespacerange 1 beginbfrange <20> <7E> <0020> endbfrange
endcmap CMapName currentdict /CMap defineresource pop end end`

// Bytes returns the file.
func (d Tagged) Bytes() []byte {
	const (
		first, second = "/Pg 29 0 R ", "/Pg 31 0 R "
		resources     = "/Resources << /Font << /F 17 0 R >> >>"
		letters       = '~' - ' ' + 1
	)
	top, namespaces := "/Contract", "/RoleMap << /Contract /Document >>"
	switch d.Standard {
	case UA2:
		top, namespaces = "/Document /NS 23 0 R", "/Namespaces [23 0 R]"
	case A1a: // which is older than the type Annot
		namespaces = "/RoleMap << /Contract /Document /Annot /Div >>"
	}
	element := func(role, entries string) string {
		return fmt.Sprintf("<< /Type /StructElem /S /%s /P 6 0 R %s >>", role, entries)
	}
	holding := func(annotation int) string { return fmt.Sprintf("/K << /Type /OBJR /Obj %d 0 R >>", annotation) }
	line := func(role string, number, y int, words string) string {
		return fmt.Sprintf("/%s <</MCID %d>> BDC BT /F 12 Tf 72 %d Td (%s) Tj ET EMC\n", role, number, y, words)
	}
	field := func(name string, key int, entries string) Field {
		y := float64(700 - 30*key)
		return Field{Name: name, Rect: [4]float64{72, y, 172, y + 20}, Entries: fmt.Sprintf("/TU (%s) /Contents (%[1]s) /StructParent %d %s", name, key, entries)}
	}
	hidden := "/F 2"
	if d.Standard == A1a || d.Standard == A2a { // which hide no annotation
		hidden = ""
	}
	heading := cmp.Or(d.Heading, "H1")
	file := Document{
		Tree: d.Tree,
		Catalog: "/StructTreeRoot 5 0 R /MarkInfo << /Marked true >> /Lang (en) /Metadata 8 0 R /ViewerPreferences << /DisplayDocTitle true >> " +
			"/OutputIntents [<< /Type /OutputIntent /S /GTS_PDFA1 /OutputConditionIdentifier (Screen) /DestOutputProfile 21 0 R >>]",
		Objects: []string{
			5 - FirstObject:  "<< /Type /StructTreeRoot /K 6 0 R /ParentTree 7 0 R " + namespaces + " >>",
			6 - FirstObject:  "<< /Type /StructElem /P 5 0 R /K [9 0 R 10 0 R 11 0 R 12 0 R 13 0 R 14 0 R 15 0 R] /S " + top + " >>",
			7 - FirstObject:  cmp.Or(d.ParentTree, "<< "+taggedParents+" >>"),
			8 - FirstObject:  Stream("/Type /Metadata /Subtype /XML", fmt.Sprintf(taggedMetadata, d.Standard)),
			9 - FirstObject:  element(heading, first+"/K 0"),
			10 - FirstObject: element("P", first+"/K 1"),
			11 - FirstObject: element("Form", first+holding(25)),
			12 - FirstObject: element("Form", first+holding(26)),
			13 - FirstObject: element("Form", first+holding(27)),
			14 - FirstObject: element("P", second+"/K 0"),
			15 - FirstObject: element("Annot", second+holding(16)),
			16 - FirstObject: "<< /Type /Annot /Subtype /Square /F 4 /Rect [300 300 400 400] /Contents (Here) /StructParent 5 /AP << /N 20 0 R >> >>",
			17 - FirstObject: "<< /Type /Font /Subtype /Type3 /FontBBox [0 0 500 700] /FontMatrix [0.001 0 0 0.001 0 0] /CharProcs << /a 18 0 R >> " +
				fmt.Sprintf("/FirstChar 32 /LastChar 126 /Widths [%s] /Encoding << /Differences [32 %s] >> /ToUnicode 19 0 R >>",
					strings.Repeat("500 ", letters), strings.Repeat("/a", letters)),
			18 - FirstObject: Stream("", "500 0 0 0 500 700 d1 50 0 400 700 re f"),
			19 - FirstObject: Stream("", asciiMap),
			20 - FirstObject: Stream("/Type /XObject /Subtype /Form /BBox [0 0 100 20] /Resources << >>", "1 1 98 18 re S"),
			21 - FirstObject: Stream("/N 3", emptyProfile()),
			22 - FirstObject: "<< /Limits [0 5] " + taggedParents + " >>",
			23 - FirstObject: "<< /Type /Namespace /NS (http://iso.org/pdf2/ssn) >>",
			24 - FirstObject: Stream("/Type /XObject /Subtype /Form /BBox [0 0 100 20] "+resources, "/Tx BMC BT /F 12 Tf 2 5 Td (Leeds) Tj ET EMC"),
		},
		Pages: []Page{{
			Entries: "/StructParents 0 /Tabs /S " + resources,
			Content: line(heading, 0, 770, "Agreement") + line("P", 1, 700, "Dated "+TaggedPlaceholder),
			Fields: []Field{
				field("Town", 2, "/V (Leeds) /AP << /N 24 0 R >>"),
				field("Agreed", 3, "/FT /Btn /V /Yes /AS /Yes /AP << /N << /Yes 20 0 R >> >>"),
				field("Internal", 4, hidden+" /AP << /N 20 0 R >>"),
			},
		}, {
			Entries: "/StructParents 1 /Tabs /S /Annots [16 0 R] " + resources,
			Content: line("P", 0, 770, "Annex"),
		}},
	}.Bytes()
	if d.Standard == UA2 {
		file = bytes.Replace(file, []byte("%PDF-1.7"), []byte("%PDF-2.0"), 1)
	}
	return bytes.Replace(file, []byte("/Root 1 0 R"), []byte("/Root 1 0 R /ID [(tagged) (tagged)]"), 1)
}

// emptyProfile returns the header of an ICC profile for a screen, which is all that validators read.
func emptyProfile() string {
	profile := make([]byte, 132)
	binary.BigEndian.PutUint32(profile, uint32(len(profile)))
	copy(profile[8:], "\x02\x00\x00\x00mntrRGB XYZ ")
	copy(profile[36:], "acsp")
	return string(profile)
}
