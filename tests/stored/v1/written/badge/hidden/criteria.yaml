format: 1
criteria:
- id: ssim
  text: The picture is structurally like the target's.
- id: components
  text: The nodes match the target's in box, position, colour and text.
