-- SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
-- madlab's Wireshark plugin: decodes each MAD that Wireshark finds, by madlab's schemas.
-- madlab appends the tables, so edit tools/plugin/plugin.lua or the schemas, not a copy.

local MAD_SIZE = 256
local SA_OFFSET_UNIT = 8

local enums, layouts, classes = {}, {}, {}

-- A plugin for a user's schemas is loaded after the installed one, and takes its protocol over.
local function new_protocol()
	local new = { proto = Proto("madlab", "InfiniBand MAD (madlab)") }

	new.proto.prefs.show_keys = Pref.bool("Show keys", false, "Show M_Key, SM_Key and other keys")
	function new.proto.dissector(_, _, root)
		new.dissect(root)
	end
	register_postdissector(new.proto)
	return new
end

package.loaded.madlab = package.loaded.madlab or new_protocol()

local shared = package.loaded.madlab
local proto = shared.proto
local mad_start = Field.new("infiniband.mad.baseversion")
local proto_fields = {}

-- Registration

local function define(constructor, path, ...)
	local filter_name = "madlab." .. path:lower():gsub("[^%w_.]", "_")
	local proto_field = constructor(filter_name, ...)

	proto_fields[#proto_fields + 1] = proto_field
	return proto_field
end

local function define_number(path, field)
	local width = field.width <= 32 and math.ceil(field.width / 8) * 8 or 64
	local radix = (field.type == "uint" or field.type == "lid") and base.DEC or base.HEX
	local enum = enums[field.enum]

	field.flags = {}
	if field.factor then
		return define(ProtoField.double, path, field.name, nil, field.doc)
	end
	if field.type == "int" then
		return define(ProtoField["int" .. width], path, field.name, base.DEC, nil, nil, field.doc)
	end
	for _, bit in ipairs(enum and enum.bits or {}) do
		if bit[1] < field.width then
			local flag = define(ProtoField.bool, path .. "." .. bit[2], bit[2])

			table.insert(field.flags, { bit = bit[1], name = bit[2], proto_field = flag })
		end
	end

	-- Wireshark calls a value "Unknown" if it lacks a name, which is wrong for a set of flags.
	local names = enum and #field.flags == 0 and width <= 32 and enum.values or nil
	return define(ProtoField["uint" .. width], path, field.name, radix, names, nil, field.doc)
end

local byte_types = {
	gid = ProtoField.ipv6,
	ip = ProtoField.ipv6,
	string = ProtoField.string,
	bytes = ProtoField.bytes,
	struct = ProtoField.none,
}

local function define_layout(name)
	local layout = layouts[name]

	if layout.proto_field then
		return
	end
	layout.proto_field = define(ProtoField.none, name, name)
	for _, field in ipairs(layout) do
		local path = name .. "." .. field.name

		layout[field.name] = layout[field.name] or field
		if byte_types[field.type] then
			field.proto_field = define(byte_types[field.type], path, field.name)
		else
			field.proto_field = define_number(path, field)
		end
		if field.struct then
			define_layout(field.struct)
		end
	end
end

local function register()
	define_layout("MAD")
	define_layout("TrapB_Key")
	for name, class in pairs(classes) do
		class.name = name
		for _, header in ipairs(class.headers) do
			define_layout(header)
		end
		for _, attribute in pairs(class.attributes) do
			define_layout(attribute)
		end
	end
	for key in pairs(proto.fields) do
		proto.fields[key] = nil
	end
	proto.fields = proto_fields
end

-- Dissection

-- The bytes of image that hold these bits, or nil if it ends before them.
local function locate(image, at, width)
	local first, last = math.floor(at / 8), math.floor((at + width - 1) / 8)

	return last < image:len() and image:range(first, last - first + 1) or nil
end

local function read(image, field)
	local bytes = locate(image, field.at, field.width)

	return bytes and bytes:bitfield(field.at % 8, field.width) or 0
end

local function is_present(layout, field, image)
	local selector, holds = layout[field.selector], false

	if not selector then
		return true
	end
	if is_present(layout, selector, image) then
		local value = read(image, selector)

		for _, range in ipairs(field.ranges) do
			holds = holds or (value >= range[1] and value <= range[2])
		end
	end
	return holds ~= field.negated
end

local function add_flags(item, field, bytes, at, value)
	local whole = enums[field.enum].values[value]
	local names = { whole }

	for _, flag in ipairs(whole and {} or field.flags) do
		local is_set = bytes:bitfield(at % 8 + field.width - 1 - flag.bit, 1) == 1

		item:add(flag.proto_field, bytes, is_set)
		if is_set then
			names[#names + 1] = flag.name
		end
	end
	if #names > 0 then
		item:append_text(" (" .. table.concat(names, ", ") .. ")")
	end
end

-- The number that a field's bits stand for. Above 32 bits they come as a UInt64.
local function to_number(field, value)
	if field.type == "int" and field.width > 32 then
		value = Int64.new(value:lshift(64 - field.width)):arshift(64 - field.width)
	elseif field.type == "int" and value >= 2 ^ (field.width - 1) then
		value = value - 2 ^ field.width
	end
	return field.factor and value * field.factor / 10 ^ field.places or value
end

local add_fields

local function add_item(tree, field, bytes, at)
	if byte_types[field.type] then
		local item = tree:add(field.proto_field, bytes)

		if field.struct then
			add_fields(item, layouts[field.struct], bytes)
		end
		return item
	end

	local value = bytes:bitfield(at % 8, field.width)

	if field.type == "key" and tostring(value) ~= "0" and not proto.prefs.show_keys then
		return tree:add(bytes, field.name .. ": <not displayed>")
	end

	local item = tree:add(field.proto_field, bytes, to_number(field, value))

	if #field.flags > 0 then
		add_flags(item, field, bytes, at, value)
	end
	return item
end

-- Nothing in a MAD tells variants apart, so each is shown with its name.
local function add_field(tree, field, image)
	for index = 0, (field.count or 1) - 1 do
		local at = field.at + index * (field.stride or 0)
		local bytes = locate(image, at, field.struct and 1 or field.width)

		if not bytes then
			return
		end
		if field.struct then
			bytes = image:range(at / 8, math.min(field.width / 8, image:len() - at / 8))
		end

		local item = add_item(tree, field, bytes, at)

		if field.count then
			item:prepend_text("[" .. index .. "] ")
		end
		if field.unit then
			item:append_text(" " .. field.unit)
		end
		if field.variant then
			item:append_text(" [if " .. field.variant .. "]")
		end
	end
end

function add_fields(tree, layout, image)
	for _, field in ipairs(layout) do
		if is_present(layout, field, image) then
			add_field(tree, field, image)
		end
	end
end

local function add_layout(tree, layout, image)
	local size = layout.size > 0 and math.min(layout.size, image:len()) or image:len()

	add_fields(tree:add(layout.proto_field, image:range(0, size)), layout, image)
end

local function class_of(mad)
	local id, oui = read(mad, layouts.MAD.MgmtClass), read(mad, layouts.Vendor.OUI)
	local best, best_breadth

	for _, class in pairs(classes) do
		local breadth = class.last - class.first + (class.oui and 0 or 256)

		if id >= class.first and id <= class.last and (class.oui or oui) == oui and
		   (not best or breadth < best_breadth) then
			best, best_breadth = class, breadth
		end
	end
	return best
end

local function has_rmpp_flag(mad, name)
	local field = layouts.RMPP.RMPPFlags

	for _, flag in ipairs(field.flags) do
		if flag.name == name then
			return math.floor(read(mad, field) / 2 ^ flag.bit) % 2 == 1
		end
	end
end

-- Where the attribute data ends. Only a first segment is known to start with a record.
local function data_end(class, mad)
	local rmpp = layouts.RMPP

	if not class.rmpp or not has_rmpp_flag(mad, "Active") then
		return mad:len(), false
	end
	if not has_rmpp_flag(mad, "First") then
		return 0, true
	end
	return math.min(mad:len(), rmpp.size + read(mad, rmpp.PayloadLength)), true
end

-- Trap 259 of the baseboard class has other details than the one that Notice describes.
local function is_b_key_trap(mad, start)
	local notice = layouts.Notice

	return mad:len() > start + notice.DataDetails.at / 8 and
	       is_present(notice, notice.Trap259, mad:range(start))
end

local function add_attribute(tree, class, layout, mad)
	local start = layout.data_at or class.data_at
	local stop, is_segment = data_end(class, mad)
	local step = 0

	if is_segment and class == classes.SubnAdm then
		step = read(mad, layouts.SA.AttributeOffset) * SA_OFFSET_UNIT
	end
	if class == classes.BM and layout == layouts.Notice and is_b_key_trap(mad, start) then
		local details = start + layouts.Notice.DataDetails.at / 8

		add_layout(tree, layout, mad:range(start, details - start))
		add_layout(tree, layouts.TrapB_Key, mad:range(details))
		return
	end
	for at = start, stop - 1, step > 0 and step or MAD_SIZE do
		add_layout(tree, layout, mad:range(at, stop - at))
	end
end

function shared.dissect(root)
	local start = mad_start()

	if not start then
		return
	end

	local mad = start.source:range(start.offset,
		math.min(MAD_SIZE, start.source:len() - start.offset))
	local tree, class = root:add(proto, mad), class_of(mad)

	add_layout(tree, layouts.MAD, mad)
	if not class then
		return
	end

	local attribute = class.attributes[read(mad, layouts.MAD.AttributeID)]
	local method = class.methods and enums[class.methods].values[read(mad, layouts.MAD.Method)]

	tree:append_text(string.format(": %s %s(%s)", class.name, method or "?", attribute or "?"))
	for _, header in ipairs(class.headers) do
		add_layout(tree, layouts[header], mad)
	end
	if attribute then
		add_attribute(tree, class, layouts[attribute], mad)
	end
end

-- The schemas

