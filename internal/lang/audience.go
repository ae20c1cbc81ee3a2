package lang

import (
	"path"
	"slices"
)

// The messages that a signer, a visitor of a public link or someone in cc can read, as patterns of [path.Match].
// Every language has these. The others are for senders, operators and programs, and are in German and English only.
var (
	forSigners = []string{
		"address.*", "attach.*", "attachment.*", "certificate.*", "entries.*", "field_types.*", "lang.*", "mail.*", "mark.*", "missing.*",
		"page.*", "person.*", "preview.*", "problem.*", "public.*", "request.*", "scan.attachment.*", "sign.*", "signing.*", "verify.*", "wait.*", "web.*",

		"document.already_answered", "document.already_done", "document.and", "document.cancelled", "document.code*", "document.expected_time_zone_such",
		"document.field_*", "document.forward.*", "document.give_either_text_or", "document.in_person.*", "document.is_*", "document.last_guess",
		"document.link_*", "document.name_has_1_characters", "document.new_link*", "document.no_code_needed", "document.no_room", "document.not_a_code",
		"document.not_found", "document.not_on_turn", "document.not_one_your_fields", "document.overdue", "document.required", "document.too_long",
		"document.unknown_link", "document.unused_codes",

		"field.above_max", "field.below_min", "field.expected_date", "field.expected_number", "field.has_no_file", "field.is_*", "field.long_date_layout",
		"field.not_an_option", "field.takes_no_file", "field.takes_only_file", "field.two_*", "input.too_large",

		"report.consent", "report.date_layout", "report.details.host", "report.document_id", "report.file_number", "report.on_document", "report.page_of",
		"report.pages", "report.sender", "report.sender_through_test_api", "report.simulated_at", "report.simulated_by", "report.test_not_legally_binding",
	}
	// notForSigners are the exceptions to forSigners.
	notForSigners = []string{
		"attachment.no_room", "attachment.none", "document.in_person.other_delivery", "document.is_draft", "document.is_failed", "document.is_pending",
		"field_types.*.long_name", "lang.names.*", "lang.or",
		"mail.*_to_owner", "mail.endpoint_disabled.*", "mail.forward.*", "mail.host.*", "mail.login.*", "mail.member*",
	}
)

// isForSigners reports whether every language must have a message.
func isForSigners(id string) bool {
	matches := func(pattern string) bool {
		matched, _ := path.Match(pattern, id) // the patterns are well formed
		return matched
	}
	return slices.ContainsFunc(forSigners, matches) && !slices.ContainsFunc(notForSigners, matches)
}

// ForSenders returns the language of a sender's notices and reports: German stays, and any other becomes English.
func (l Language) ForSenders() Language {
	if l == German {
		return German
	}
	return English
}
