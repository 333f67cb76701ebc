# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# Baseboard management. Bit 0 of the attribute modifier marks a response.

- header: BMHeader
  doc: The header of a baseboard management MAD.
  size: 32
  source: ibutils ibis/src/ibbbm_base.h
  fields:
    - {name: B_Key, at: 192, bits: 64, type: key}

- class: BM
  doc: Baseboard management.
  id: 0x05
  served: false
  version: 1
  headers: [BMHeader]
  data-at: 64
  methods: Method

- attribute: BKeyInfo
  doc: >-
    The key that guards baseboard management. The only public layout gives it 32 bits, though the
    header's has 64.
  class: BM
  id: 0x0010
  size: 12
  source: ibutils ibis/src/ibbbm_base.h
  fields:
    - {name: B_Key, at: 0, bits: 32, type: key}
    - {name: B_KeyProtectBit, at: 32, bits: 1}
    - {name: B_KeyLeasePeriod, at: 48, bits: 16, unit: s}
    - {name: B_KeyViolations, at: 64, bits: 16}

- attribute: WriteVPD
  doc: Writes vital product data.
  class: BM
  id: 0x0020
  size: 192
  source: ibutils ibis/src/ibbbm_base.h
  fields:
    - {name: BMSequence, at: 0, bits: 16}
    - {name: BMSourceDevice, at: 16, bits: 8, type: hex}
    - {name: BMParmCount, at: 24, bits: 8}
    - {name: VPDDeviceSelector, at: 32, bits: 8, type: hex}
    - {name: NumBytes, at: 40, bits: 16}
    - {name: Offset, at: 56, bits: 16, type: hex}
    - {name: Data, at: 72, bits: 1464, type: bytes}

- attribute: ReadVPD
  doc: Reads vital product data.
  class: BM
  id: 0x0021
  size: 192
  source: ibutils ibis/src/ibbbm_base.h
  fields:
    - {name: BMSequence, at: 0, bits: 16}
    - {name: BMSourceDevice, at: 16, bits: 8, type: hex}
    - {name: BMParmCount, at: 24, bits: 8}
    - {name: VPDDeviceSelector, at: 32, bits: 8, type: hex}
    - {name: NumBytes, at: 40, bits: 16}
    - {name: Offset, at: 56, bits: 16, type: hex}
    - {name: Data, at: 72, bits: 1464, type: bytes}

# Known only by id.

- {attribute: ResetIBML, class: BM, id: 0x0022}
- {attribute: SetModulePMControl, class: BM, id: 0x0023}
- {attribute: GetModulePMControl, class: BM, id: 0x0024}
- {attribute: SetUnitPMControl, class: BM, id: 0x0025}
- {attribute: GetUnitPMControl, class: BM, id: 0x0026}
- {attribute: SetIOCPMControl, class: BM, id: 0x0027}
- {attribute: GetIOCPMControl, class: BM, id: 0x0028}
- {attribute: SetModuleState, class: BM, id: 0x0029}
- {attribute: SetModuleAttention, class: BM, id: 0x002a}
- {attribute: GetModuleStatus, class: BM, id: 0x002b}
- {attribute: IB2IBML, class: BM, id: 0x002c}
- {attribute: IB2CME, class: BM, id: 0x002d}
- {attribute: IB2MME, class: BM, id: 0x002e}
- {attribute: OEM, class: BM, id: 0x002f}
