// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/check/mad_faults.h"

#include "codec/value.h"
#include "dissect/words/words.h"

static const char *title_text(char text[WORDS_MAX], struct mad_title title)
{
	*put_title(text, &title) = '\0';
	return text;
}

/* A finding about the sender of a packet, with its receiver as the second subject. */
static struct finding_occurrence about_sender(enum finding_kind kind, uint64_t detail,
					      const struct dissection *dissection)
{
	return (struct finding_occurrence){
		.kind = kind,
		.key = ml_hash(dissection->from.key, detail),
		.stamps = { dissection_stamp(dissection) },
		.suspects = { suspect_at(&dissection->from, dissection->from_node, 0),
			      suspect_at(&dissection->to, dissection->to_node, 0) }
	};
}

/* Redirect, the SA's NoRecords and a device's lack of MlnxExtPortInfo are ordinary answers. */
static bool is_error(const struct packet_layers *packet, unsigned int status)
{
	if (status == Status_Redirect)
		return false;
	if (packet->attribute == LAYOUT_MlnxExtPortInfo)
		return status != Status_UnsupportedAttribute;
	if (ml_get(packet->mad, MAD_MgmtClass) != CLASS_SubnAdm)
		return true;
	return status != SAStatus_NoRecords << ML_CLASS_STATUS_SHIFT ||
	       packet->attribute == LAYOUT_PathRecord;
}

/* A port refuses the state that a manager sets if its link has gone down again meanwhile. */
static bool is_due_to_flap(const struct flap_checks *flaps, const struct dissection *dissection,
			   unsigned int status)
{
	const struct link_history *link;

	if (status != Status_InvalidValue || dissection->packet.attribute != LAYOUT_PortInfo ||
	    !dissection->from_node)
		return false;
	link = flaps_find_link(flaps,
			       (struct link_end){ dissection->from_node->entry.key,
						  ml_mad_modifier_port(dissection->packet.mad) });
	return link && link_flaps(link);
}

static void check_status(struct findings *findings, const struct dissection *dissection,
			 unsigned int status)
{
	struct mad_title title = title_of(&dissection->packet);
	struct finding_occurrence occurrence =
		about_sender(FINDING_ERROR_STATUS, ml_hash(title_key(&title), status), dissection);
	char text[WORDS_MAX], name[WORDS_MAX];

	*put_status(name, title.class, status) = '\0';
	findings_add(findings, &occurrence,
		     FIRST_SUBJECT " answered %s with the status %s (0x%04x)",
		     title_text(text, title), name, status);
}

static void check_crcs(struct findings *findings, const struct dissection *dissection)
{
	static const char *const sentences[] = {
		[BAD_ICRC] = "ICRC, so it was damaged before the last link or never sealed",
		[BAD_VCRC] = "VCRC, so it was damaged on the last link",
		[BAD_ICRC | BAD_VCRC] = "ICRC and VCRC, so it was damaged on the last link",
	};
	unsigned int bad = packet_bad_crcs(&dissection->packet);
	struct finding_occurrence occurrence;

	if (!bad)
		return;
	occurrence = about_sender(FINDING_BAD_CRC, bad, dissection);
	findings_add(findings, &occurrence,
		     "a packet from " FIRST_SUBJECT " to " SECOND_SUBJECT " has a wrong %s",
		     sentences[bad]);
}

static void check_rmpp(struct findings *findings, const struct dissection *dissection)
{
	uint64_t status = ml_get(dissection->packet.mad, RMPP_RMPPStatus);
	struct finding_occurrence occurrence =
		about_sender(FINDING_BROKEN_RMPP,
			     ml_hash((uintptr_t)dissection->rmpp_fault, status), dissection);
	const char *name = status ? ml_value_name(ENUM_RMPPStatus, status) : NULL;
	char title[WORDS_MAX];

	findings_add(findings, &occurrence, "in %s from " FIRST_SUBJECT ", %s%s%s",
		     title_text(title, title_of(&dissection->packet)), dissection->rmpp_fault,
		     name ? ": " : "", name ?: "");
}

static void check_trap(struct findings *findings, const struct dissection *dissection)
{
	struct ml_span notice = dissection->images.bytes, trap = ml_bytes(notice, Notice_Trap256);
	uint16_t issuer = ml_get(notice, Notice_IssuerLID);
	struct place port = ml_lid_is_unicast(issuer) ? place_of_lid(issuer) : dissection->from;
	struct place sender = place_of_lid(ml_get(trap, Trap256_LID));
	const struct ml_class *class = dissection->packet.class;
	struct finding_occurrence occurrence = { .kind = FINDING_M_KEY,
						 .key = ml_hash(port.key, sender.key),
						 .stamps = { dissection_stamp(dissection) },
						 .suspects = { { .place = &port },
							       { .place = &sender } } };
	char method[WORDS_MAX];

	if (!ml_field_present(FIELD_Notice_Trap256, notice, 0) || !ml_fits(trap, Trap256_Method))
		return;
	*put_method(method, class, ml_get(trap, Trap256_Method)) = '\0';
	findings_add(findings, &occurrence,
		     FIRST_SUBJECT " reports by trap 256 that a %s %s had a wrong M_Key", method,
		     ml_lid_is_unicast(sender.lid) ? "from " SECOND_SUBJECT
						   : "by a directed route");
}

static void check_rejection(struct findings *findings, const struct dissection *dissection)
{
	static const struct rejection {
		const struct ml_layout *layout;
		const struct ml_field *reason;
		const char *what;
	} rejections[] = {
		{ LAYOUT_ConnectReject, FIELD_ConnectReject_Reason, "a connection with" },
		{ LAYOUT_ServiceIDResReqResp, FIELD_ServiceIDResReqResp_Status,
		  "a service look-up by" },
		{ LAYOUT_AlternatePathResponse, FIELD_AlternatePathResponse_APStatus,
		  "an alternate path to" },
	};

	for (const struct rejection *r = rejections; r < rejections + ML_COUNT(rejections); r++) {
		unsigned int reason = ml_get(dissection->images.bytes, r->reason->bits);
		struct finding_occurrence occurrence;

		if (dissection->packet.attribute != r->layout ||
		    !ml_fits(dissection->images.bytes, r->reason->bits) ||
		    (!reason && r->layout != LAYOUT_ConnectReject))
			continue;
		occurrence = about_sender(FINDING_CM_REJECT,
					  ml_hash(dissection->to.key, r->layout->id << 16 | reason),
					  dissection);
		if (dissection->request)
			occurrence.stamps[1] = dissection_request_stamp(dissection);
		findings_add(findings, &occurrence,
			     FIRST_SUBJECT " rejected %s " SECOND_SUBJECT " for the reason %s (%u)",
			     r->what, ml_value_name(r->reason->names, reason) ?: "unknown", reason);
	}
}

void mad_faults_take_unfinished(struct findings *findings, const struct rmpp_transfer *transfer)
{
	const struct finding_occurrence occurrence = {
		.kind = FINDING_BROKEN_RMPP,
		.key = ml_hash(transfer->sender.place.key, title_key(&transfer->title)),
		.stamps = { transfer->first_seen, transfer->last_seen },
		.suspects = { { .place = &transfer->sender.place } },
	};
	char title[WORDS_MAX];

	findings_add(findings, &occurrence,
		     "%s from " FIRST_SUBJECT " was never completed: segment %u is missing",
		     title_text(title, transfer->title), transfer->in_order + 1);
}

void mad_faults_take_packet(struct findings *findings, const struct flap_checks *flaps,
			    const struct dissection *dissection)
{
	const struct packet_layers *packet = &dissection->packet;
	unsigned int status = ml_mad_status(packet->mad);

	check_crcs(findings, dissection);
	if (dissection->rmpp_fault)
		check_rmpp(findings, dissection);
	if (dissection->role == ROLE_RESPONSE && status && is_error(packet, status) &&
	    !is_due_to_flap(flaps, dissection, status))
		check_status(findings, dissection, status);
	if (status || !dissection->images.count)
		return;
	if (packet->attribute == LAYOUT_Notice && dissection->role == ROLE_REQUEST)
		check_trap(findings, dissection);
	else if (ml_get(packet->mad, MAD_MgmtClass) == CLASS_CM)
		check_rejection(findings, dissection);
}
