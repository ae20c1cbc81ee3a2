package sign

import (
	"cmp"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/paraph/paraph/internal/app/signing"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/pdf"
	"github.com/paraph/paraph/internal/render/preview"
)

var commentKinds = map[pdf.CommentKind]lang.Text{
	pdf.NoteComment:      lang.T("sign.comment_kinds.note_comment"),
	pdf.TextBoxComment:   lang.T("sign.comment_kinds.text_box_comment"),
	pdf.HighlightComment: lang.T("sign.comment_kinds.highlight_comment"),
	pdf.StrikeOutComment: lang.T("sign.comment_kinds.strike_out_comment"),
	pdf.InsertionComment: lang.T("sign.comment_kinds.insertion_comment"),
	pdf.StampComment:     lang.T("sign.comment_kinds.stamp_comment"),
}

var cutNotice = lang.T("sign.page_has_more_comments")

func (p signingPages) contentOf(w http.ResponseWriter, r *http.Request, v *signing.Visit) (preview.Content, error) {
	number, exists := pageNumber(r, v)
	if !exists {
		return preview.Content{}, preview.ErrNoPicture
	}
	content, err := p.previews.Content(r.Context(), v.Document, number)
	if err == nil {
		keepPrivately(w, r, v)
	}
	return content, err
}

func (p signingPages) pageText(w http.ResponseWriter, r *http.Request, v *signing.Visit) error {
	content, err := p.contentOf(w, r, v)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, _ = io.WriteString(w, asText(content, p.site.Language(r))) // the writer is a buffer
	return nil
}

// asText returns a page's text, and after an empty line all else that can be read there.
func asText(content preview.Content, language lang.Language) string {
	var lines []string
	add := func(label, by, text string) {
		if by != "" {
			label += " (" + by + ")"
		}
		lines = append(lines, strings.TrimSpace(label+": "+text))
	}
	for _, value := range content.Values {
		add(lang.T("sign.form_field").In(language), value.Label, value.Value)
	}
	for _, comment := range content.Comments {
		add(commentKinds[comment.Kind].In(language), comment.Author, comment.Text)
		for _, reply := range comment.Replies {
			add(lang.T("sign.reply").In(language), reply.Author, reply.Text)
		}
	}
	for _, link := range content.Links {
		add(lang.T("sign.link").In(language), "", cmp.Or(link.Address, lang.T("sign.on_page").With(link.ToPage).In(language)))
	}
	if content.Cut {
		lines = append(lines, cutNotice.In(language))
	}
	if len(lines) == 0 {
		return content.Text
	}
	// A link that runs over several lines is several links.
	return strings.TrimSpace(content.Text + "\n\n" + strings.Join(slices.Compact(lines), "\n"))
}

func (p signingPages) pageContent(w http.ResponseWriter, r *http.Request, v *signing.Visit) error {
	content, err := p.contentOf(w, r, v)
	if err != nil {
		return err
	}
	links, comments, values := []object{}, []object{}, []object{}
	for _, link := range content.Links {
		out := object{"to_page": link.ToPage}
		if link.Address != "" {
			out = object{"address": link.Address, "followable": link.Followable}
		}
		links = append(links, out.at(link.Box))
	}
	for _, comment := range content.Comments {
		out, replies := remarkOut(comment.Remark), []object{}
		for _, reply := range comment.Replies {
			replies = append(replies, remarkOut(reply))
		}
		out["kind"], out["replies"] = comment.Kind, replies
		comments = append(comments, out.at(comment.Box))
	}
	for _, value := range content.Values {
		values = append(values, object{"label": value.Label, "value": value.Value})
	}
	return writeJSON(w, object{
		"text": content.Text, "lines": linesOut(content), "links": links, "comments": comments, "form_values": values, "truncated": content.Cut,
	})
}

func linesOut(content preview.Content) []object {
	lines := []object{}
	for _, line := range content.Lines {
		words := make([][3]any, len(line.Words)) // with named members, a page would be twice as large
		for i, word := range line.Words {
			words[i] = [3]any{word.Text, word.Width, word.Gap}
		}
		out := object{"angle": line.Angle, "right_to_left": line.RightToLeft, "words": words}
		lines = append(lines, out.at(pdf.Box{X: line.X, Y: line.Y, Width: line.Width, Height: line.Height}))
	}
	return lines
}

// documentText answers with the text of some pages, for a search.
func (p signingPages) documentText(w http.ResponseWriter, r *http.Request, v *signing.Visit) error {
	from, _ := strconv.Atoi(cmp.Or(r.URL.Query().Get("from"), "1")) // what is not a number is 0, which is no page
	texts, err := p.previews.Texts(r.Context(), v.Document, from)
	if err != nil {
		return err
	}
	out := object{"pages": texts, "next": nil}
	if next := from + len(texts); next <= v.Document.Preparation.PageCount {
		out["next"] = next
	}
	keepPrivately(w, r, v)
	return writeJSON(w, out)
}

func remarkOut(remark pdf.Remark) object { return object{"author": remark.Author, "text": remark.Text} }

// at adds a place on the page, in the terms of a field's.
func (o object) at(box pdf.Box) object {
	o["x"], o["y"], o["width"], o["height"] = box.X, box.Y, box.Width, box.Height
	return o
}
