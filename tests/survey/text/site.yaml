nodes:
  left: {device: quantum, description: 'MF0;left:MQM8700/U1', guid: 0x0002c90300aa0100}
  right: {device: switchx, description: 'right {2} "old"', guid: 0x0002c90300aa0200}
  alpha: {device: connectx-6, description: alpha mlx5_0, guid: 0x0002c90300bb0010}
  beta: {device: connectx-5, description: localhost HCA-1, guid: 0x0002c90300bb0020}
  gamma: {device: connectx-3, description: localhost HCA-1, guid: 0x0002c90300bb0030}
links:
  - alpha/1 -- left/1
  - beta/1 -- left/2
  - gamma/1 -- right/1
  - gamma/2 -- left/3
  - left/10 -- right/10
  - left/11 -- right/12
