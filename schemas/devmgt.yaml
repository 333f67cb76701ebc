# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# Device management: how an initiator finds storage and other I/O controllers.

- enum: DevMgtStatus
  doc: The high byte of the status.
  values: {0x00: OK, 0x01: NoIOCResponse, 0x02: NoServiceEntries, 0x80: IOCFailure}

- class: DevMgt
  doc: Device management.
  id: 0x06
  served: false
  version: 1
  headers: [RMPP]
  data-at: 64
  rmpp: true
  methods: Method
  statuses: DevMgtStatus

- enum: ControllerSlot
  values: {0: Empty, 1: Installed, 15: NoSlot}

- attribute: IOUnitInfo
  doc: Which slots of an I/O unit hold a controller.
  class: DevMgt
  id: 0x0010
  size: 132
  source: opensm include/iba/ib_types.h; python-rdma codegen/iba_16_3.xml
  fields:
    - {name: ChangeID, at: 0, bits: 16}
    - {name: MaxControllers, at: 16, bits: 8}
    - {name: DiagDeviceID, at: 30, bits: 1}
    - {name: OptionROM, at: 31, bits: 1}
    - {name: ControllerList, at: 32, bits: 4, count: 256, enum: ControllerSlot}

- flags: ControllerOperations
  doc: What may be sent to and from a controller.
  bits:
    0: SendTo
    1: SendFrom
    2: ReadTo
    3: ReadFrom
    4: WriteTo
    5: WriteFrom
    6: AtomicTo
    7: AtomicFrom

- attribute: IOControllerProfile
  doc: One controller. The modifier is its slot.
  class: DevMgt
  id: 0x0011
  size: 128
  source: opensm include/iba/ib_types.h; python-rdma codegen/iba_16_3.xml
  fields:
    - {name: GUID, at: 0, bits: 64, type: guid}
    - {name: VendorID, at: 64, bits: 24, type: hex}
    - {name: DeviceID, at: 96, bits: 32, type: hex}
    - {name: DeviceVersion, at: 128, bits: 16, type: hex}
    - {name: SubsystemVendorID, at: 160, bits: 24, type: hex}
    - {name: SubsystemID, at: 192, bits: 32, type: hex}
    - {name: IOClass, at: 224, bits: 16, type: hex}
    - {name: IOSubclass, at: 240, bits: 16, type: hex}
    - {name: Protocol, at: 256, bits: 16, type: hex}
    - {name: ProtocolVersion, at: 272, bits: 16}
    - {name: SendMessageDepth, at: 320, bits: 16}
    - {name: RDMAReadDepth, at: 344, bits: 8}
    - {name: SendMessageSize, at: 352, bits: 32, unit: bytes}
    - {name: RDMATransferSize, at: 384, bits: 32, unit: bytes}
    - {name: ControllerOperationsMask, at: 416, bits: 8, flags: ControllerOperations}
    - {name: ServiceEntries, at: 432, bits: 8}
    - {name: IDString, at: 512, bits: 512, type: string}

- struct: ServiceEntry
  doc: One service of a controller.
  size: 48
  source: opensm include/iba/ib_types.h
  fields:
    - {name: ServiceName, at: 0, bits: 320, type: string}
    - {name: ServiceID, at: 320, bits: 64, type: hex}

- attribute: ServiceEntries
  doc: Up to four services of a controller.
  class: DevMgt
  id: 0x0012
  size: 192
  source: opensm include/iba/ib_types.h
  fields:
    - {name: Entry, at: 0, count: 4, struct: ServiceEntry}

- attribute: DiagnosticTimeout
  doc: The longest time that a controller's test takes.
  class: DevMgt
  id: 0x0020
  size: 4
  source: python-rdma codegen/iba_16_3.xml
  fields:
    - {name: MaxDiagTime, at: 0, bits: 32}

- attribute: DiagCode
  doc: The result of a controller's test.
  class: DevMgt
  id: 0x0024
  size: 4
  source: python-rdma codegen/iba_16_3.xml
  fields:
    - {name: DiagCode, at: 0, bits: 16, type: hex}

# Known only by id.

- {attribute: PrepareToTest, class: DevMgt, id: 0x0021}
- {attribute: TestDeviceOnce, class: DevMgt, id: 0x0022}
- {attribute: TestDeviceLoop, class: DevMgt, id: 0x0023}
