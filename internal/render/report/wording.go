package report

import "github.com/paraph/paraph/internal/lang"

// wording puts stored names into plain words.
type wording map[string]lang.Text

// word returns the words for a name, or the name itself if it has none.
func (r *report) word(w wording, name string) string {
	if t, known := w[name]; known {
		return r.say(t)
	}
	return name
}

var events = wording{
	"document.created":        lang.T("report.events.document.created"),
	"document.uploaded":       lang.T("report.events.document.uploaded"),
	"document.scanned":        lang.T("report.events.document.scanned"),
	"document.converted":      lang.T("report.events.document.converted"),
	"document.file_checked":   lang.T("report.events.document.file_checked"),
	"form.taken":              lang.T("report.events.form.taken"),
	"form.cleared":            lang.T("report.events.form.cleared"),
	"form.restored":           lang.T("report.events.form.restored"),
	"signer.attached":         lang.T("report.events.signer.attached"),
	"anchors.placed":          lang.T("report.events.anchors.placed"),
	"document.prepared":       lang.T("report.events.document.prepared"),
	"document.send_requested": lang.T("report.events.document.send_requested"),
	"document.sent":           lang.T("report.events.document.sent"),
	"document.failed":         lang.T("report.events.document.failed"),
	"document.completed":      lang.T("report.events.document.completed"),
	"document.cancelled":      lang.T("report.events.document.cancelled"),
	"document.archived":       lang.T("report.events.document.archived"),
	"document.deleted":        lang.T("report.events.document.deleted"),
	"preparation.retried":     lang.T("report.events.preparation.retried"),
	"preparation.failed":      lang.T("report.events.preparation.failed"),
	"seal.failed":             lang.T("report.events.seal.failed"),
	"mail.delayed":            lang.T("report.events.mail.delayed"),
	"mail.failed":             lang.T("report.events.mail.failed"),
	"mail.bounced":            lang.T("report.events.mail.bounced"),
	"mail.sent":               lang.T("report.events.mail.sent"),
	"mail.dropped":            lang.T("report.events.mail.dropped"),
	"signer.added":            lang.T("report.events.signer.added"),
	"signer.changed":          lang.T("report.events.signer.changed"),
	"signer.removed":          lang.T("report.events.signer.removed"),
	"fields.arranged":         lang.T("report.events.fields.arranged"),
	"signers.reordered":       lang.T("report.events.signers.reordered"),
	"signer.activated":        lang.T("report.events.signer.activated"),
	"signer.invited":          lang.T("report.events.signer.invited"),
	"signer.reminded":         lang.T("report.events.signer.reminded"),
	"signer.link_created":     lang.T("report.events.signer.link_created"),
	"signer.link_requested":   lang.T("report.events.signer.link_requested"),
	"signer.link_revealed":    lang.T("report.events.signer.link_revealed"),
	"signer.viewed":           lang.T("report.events.signer.viewed"),
	"signer.signed":           lang.T("report.events.signer.signed"),
	"signer.approved":         lang.T("report.events.signer.approved"),
	"signer.forwarded":        lang.T("report.events.signer.forwarded"),
	"signer.host_called":      lang.T("report.events.signer.host_called"),
	"signer.handed_over":      lang.T("report.events.signer.handed_over"),
	"signer.handed_back":      lang.T("report.events.signer.handed_back"),
	"signer.declined":         lang.T("report.events.signer.declined"),
	"signer.expired":          lang.T("report.events.signer.expired"),
	"signer.corrected":        lang.T("report.events.signer.corrected"),
	"signer.reopened":         lang.T("report.events.signer.reopened"),
	"signer.deadline_cut":     lang.T("report.events.signer.deadline_cut"),
	"signer.public_link":      lang.T("report.events.signer.public_link"),
	"signer.code_requested":   lang.T("report.events.signer.code_requested"),
	"signer.code_rejected":    lang.T("report.events.signer.code_rejected"),
	"signer.verified":         lang.T("report.events.signer.verified"),
	"field.added":             lang.T("report.events.field.added"),
	"field.changed":           lang.T("report.events.field.changed"),
	"field.removed":           lang.T("report.events.field.removed"),
}

// approverEvents replaces the words of those events that speak of signing.
var approverEvents = wording{
	"signer.added":         lang.T("report.approver.added"),
	"signer.changed":       lang.T("report.approver.changed"),
	"signer.activated":     lang.T("report.approver.activated"),
	"signer.corrected":     lang.T("report.approver.corrected"),
	"signer.declined":      lang.T("report.approver.declined"),
	"signer.expired":       lang.T("report.approver.expired"),
	"signer.link_created":  lang.T("report.approver.link_created"),
	"signer.link_revealed": lang.T("report.approver.link_revealed"),
}

// simulatedEvents words a signer's act that an API key made in their place.
var simulatedEvents = wording{
	"signer.signed":   lang.T("report.simulated_events.signer.signed"),
	"signer.approved": lang.T("report.simulated_events.signer.approved"),
	"signer.declined": lang.T("report.simulated_events.signer.declined"),
}

var details = wording{
	"action":           lang.T("report.details.action"),
	"allow_forwarding": lang.T("report.details.allow_forwarding"),
	"host":             lang.T("report.details.host"),
	"attempts_left":    lang.T("report.details.attempts_left"),
	"cc":               lang.T("report.details.cc"),
	"certificate":      lang.T("report.details.certificate"),
	"group":            lang.T("report.details.group"),
	"language":         lang.T("report.details.language"),
	"message":          lang.T("report.details.message"),
	"metadata_keys":    lang.T("report.details.metadata_keys"),
	"name":             lang.T("report.details.name"),
	"previous_email":   lang.T("report.details.previous_email"),
	"previous_name":    lang.T("report.details.previous_name"),
	"redirect_host":    lang.T("report.details.redirect_host"),
	"required":         lang.T("report.details.required"),
	"subject":          lang.T("report.details.subject"),
	"verification":     lang.T("report.details.verification"),
	"cause":            lang.T("report.cause"),
	"count":            lang.T("report.details.count"),
	"delivery":         lang.T("report.details.delivery"),
	"email":            lang.T("report.details.email"),
	"expires_at":       lang.T("report.details.expires_at"),
	"expiry_days":      lang.T("report.details.expiry_days"),
	"failure_code":     lang.T("report.details.failure_code"),
	"field_type":       lang.T("report.details.field_type"),
	"file":             lang.T("report.details.file"),
	"filename":         lang.T("report.details.filename"),
	"mail":             lang.T("report.details.mail"),
	"page":             lang.T("report.page"),
	"page_count":       lang.T("report.pages"),
	"recipient":        lang.T("report.details.recipient"),
	"response":         lang.T("report.details.response"),
	"reason":           lang.T("report.details.reason"),
	"scan_status":      lang.T("report.details.scan_status"),
	"scanned_copy":     lang.T("report.details.scanned_copy"),
	"scanner_reasons":  lang.T("report.details.scanner_reasons"),
	"scanner_status":   lang.T("report.details.scanner_status"),
	"signer_ids":       lang.T("report.details.signer_ids"),
	"sha256":           lang.T("report.details.sha256"),
	"size_bytes":       lang.T("report.details.size_bytes"),
	"template_id":      lang.T("report.details.template_id"),
	"template_name":    lang.T("report.details.template_name"),
	"stage":            lang.T("report.details.stage"),
}

// unlistedDetails stand elsewhere in the report, or mean something only to a program.
var unlistedDetails = []string{
	"attachment_id", "consent", "document_id", "failure_detail", "field_id", "fields", "ip_address", "marks_sha256", "member_email", "mode", "name",
	"original_sha256", "sealed_sha256", "time_zone", "trail_hash", "user_agent", "variables_sha256", "working_sha256",
}

var detailValues = map[string]wording{
	"field_type":       fieldTypes,
	"recipient":        actors,
	"language":         languageNames(),
	"certificate":      {"false": lang.T("report.detail_values.sender_only")},
	"action":           {"approve": lang.T("report.detail_values.approve")},
	"allow_forwarding": {"true": lang.T("report.detail_values.allowed")},
	"required": {
		"true":  lang.T("report.detail_values.true"),
		"false": lang.T("report.detail_values.false"),
	},
	"verification": {
		"none":       lang.T("report.detail_values.none"),
		"email_code": lang.T("report.detail_values.email_code"),
	},
	"mail": {
		"new_link":     lang.T("report.detail_values.new_link"),
		"cancellation": lang.T("report.detail_values.cancellation"),
		"code":         lang.T("report.detail_values.code"),
		"invitation":   lang.T("report.detail_values.invitation"),
		"reminder":     lang.T("report.detail_values.reminder"),
		"completion":   lang.T("report.detail_values.completion"),
		"decline":      lang.T("report.detail_values.decline"),
		"forward":      lang.T("report.detail_values.forward"),
		"host":         lang.T("report.detail_values.host"),
		"expiry":       lang.T("report.detail_values.expiry"),
	},
	"cause": {
		"mail_service_unreachable": lang.T("report.detail_values.mail_service_unreachable"),
		"mail_service_error":       lang.T("report.detail_values.mail_service_error"),
		"mail_refused":             lang.T("report.detail_values.mail_refused"),
		"identity_not_verified":    lang.T("report.detail_values.identity_not_verified"),
		"mail_not_written":         lang.T("report.detail_values.mail_not_written"),
		"address_undeliverable":    lang.T("report.detail_values.address_undeliverable"),
		"mailbox_full":             lang.T("report.detail_values.mailbox_full"),
		"temporary_bounce":         lang.T("report.detail_values.temporary_bounce"),
		"marked_as_spam":           lang.T("report.detail_values.marked_as_spam"),
		"suppressed_by_account":    lang.T("report.detail_values.suppressed_by_account"),
		"suppressed_globally":      lang.T("report.detail_values.suppressed_globally"),
		"content_rejected":         lang.T("report.detail_values.content_rejected"),

		"seal_unavailable":       lang.T("report.detail_values.seal_unavailable"),
		"certificate_revoked":    lang.T("report.detail_values.certificate_revoked"),
		"timestamp_unavailable":  lang.T("report.detail_values.timestamp_unavailable"),
		"revocation_unavailable": lang.T("report.detail_values.revocation_unavailable"),
		"internal_error":         lang.T("report.detail_values.internal_error"),
	},
	"scan_status": {
		"clean":    lang.T("report.detail_values.clean"),
		"infected": lang.T("report.detail_values.infected"),
		"failed":   lang.T("report.detail_values.failed"),
	},
	"delivery": {
		"email":     lang.T("report.detail_values.email"),
		"in_person": lang.T("report.detail_values.in_person"),
		"none":      lang.T("report.link_fetched_by_api"),
	},
	"scanned_copy": {"decrypted": lang.T("report.a_decrypted_copy")},
	"stage": {
		"scanning":   lang.T("report.detail_values.scanning"),
		"converting": lang.T("report.detail_values.converting"),
		"inspecting": lang.T("report.detail_values.inspecting"),
	},
}

var actors = wording{
	"system":      lang.T("report.actors.system"),
	"signer":      lang.T("report.actors.signer"),
	"owner":       lang.T("report.sender"),
	"member":      lang.T("report.actors.member"),
	"operator":    lang.T("report.actors.operator"),
	"api_key":     lang.T("report.actors.api_key"),
	"public_link": lang.T("report.actors.public_link"),
	"cc":          lang.T("report.actors.cc"),
}

var modes = wording{
	"live": lang.T("report.modes.live"),
	"test": lang.T("report.modes.test"),
}

var statuses = wording{
	"draft":     lang.T("report.statuses.draft"),
	"pending":   lang.T("report.statuses.pending"),
	"signed":    lang.T("report.statuses.signed"),
	"archived":  lang.T("report.statuses.archived"),
	"declined":  lang.T("report.statuses.declined"),
	"failed":    lang.T("report.statuses.failed"),
	"cancelled": lang.T("report.statuses.cancelled"),
}

var signerStatuses = wording{
	"pending":  lang.T("report.signer_statuses.pending"),
	"signed":   lang.T("report.events.signer.signed"),
	"declined": lang.T("report.statuses.declined"),
	"expired":  lang.T("report.signer_statuses.expired"),
}

// approverStatuses replaces those of signerStatuses that speak of signing.
var approverStatuses = wording{
	"pending": lang.T("report.approver.pending"),
	"signed":  lang.T("report.events.signer.approved"),
}

var fieldTypes = fieldTypeNames()

func languageNames() wording {
	names := wording{}
	for _, l := range lang.All() {
		names[string(l)] = l.Name()
	}
	return names
}
