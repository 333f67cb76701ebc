// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/agents/service.h"

#include "codec/set.h"
#include "sim/fabric/lock.h"

enum verdict service_answer(struct request *request,
			    unsigned int (*serve)(struct service_call *call))
{
	uint8_t class_id = (uint8_t)ml_get(request->mad, MAD_MgmtClass);
	const struct ml_class *class = ml_class_by_id(&ml_builtin_schema, class_id, 0);
	const struct ml_layout *layout;
	struct service_call call;
	unsigned int status;

	if (!class || ml_get(request->mad, MAD_ClassVersion) != class->version)
		return answer(request, Status_BadVersion);
	layout = ml_attribute_by_id(class, (uint16_t)ml_get(request->mad, MAD_AttributeID));
	if (!layout || !layout->size)
		return answer(request, Status_UnsupportedAttribute);

	call = (struct service_call){
		.fabric = request->fabric,
		.key = { .port = request->port, .layout = layout, .mgmt_class = class_id },
		.mad = request->mad,
		.data = ml_slice(request->mad, layout->data_at ? layout->data_at : class->data_at,
				 layout->size),
		.modifier = (uint32_t)ml_get(request->mad, MAD_AttributeModifier),
		.is_set = ml_get(request->mad, MAD_Method) == Method_Set,
	};
	if (!call.is_set)
		return answer(request, serve(&call));

	if (!fabric_timedlock(request->fabric))
		return answer(request, Status_Busy);
	status = serve(&call);
	fabric_unlock(request->fabric);
	return answer(request, status);
}

unsigned int service_get(const struct service_call *call)
{
	attribute_read(call->fabric, &call->key, call->data);
	return call->is_set ? Status_UnsupportedAttribute : Status_OK;
}

unsigned int service_access(const struct service_call *call)
{
	uint8_t buffer[ATTRIBUTE_MAX_SIZE];
	struct ml_span stored = ml_slice(ML_SPAN(buffer), 0, call->data.size);
	unsigned int status = Status_OK;

	if (call->is_set) {
		attribute_read(call->fabric, &call->key, stored);
		if (!ml_set_apply(call->key.layout, stored, call->data))
			status = Status_InvalidValue;
		if (!attribute_write(call->fabric, &call->key, stored))
			status = Status_Busy;
	}
	attribute_read(call->fabric, &call->key, call->data);
	return status;
}
