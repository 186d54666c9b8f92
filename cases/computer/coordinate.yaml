# Every invalid point goes to every field that takes one.
shared:
  everywhere: &everywhere
    - {action: mouse_move, coordinate: "{{point}}"}
    - {action: left_click, coordinate: "{{point}}"}
    - {action: right_click, coordinate: "{{point}}"}
    - {action: middle_click, coordinate: "{{point}}"}
    - {action: double_click, coordinate: "{{point}}"}
    - {action: triple_click, coordinate: "{{point}}"}
    - {action: scroll, coordinate: "{{point}}", scroll_direction: down, scroll_amount: 1}
    - {action: left_click_drag, start_coordinate: "{{point}}", coordinate: "{{there}}"}
    - {action: left_click_drag, start_coordinate: "{{there}}", coordinate: "{{point}}"}
  zoom: &zoom [{action: zoom, region: "{{region}}"}]
  newer: &newer [computer_20250124, computer_20251124, computer_toolset_20260801]

defaults: {tools: [computer], contract: coordinate, source: CU}

cases:
  - id: coordinate/lands
    title: A valid point lands on the right pixel of the real screen.
    calls: [{action: mouse_move, coordinate: "{{there}}"}]

  - id: coordinate/zero
    title: 0 is a coordinate like any other.
    each:
      move: {calls: [{action: mouse_move, coordinate: "{{origin}}"}]}
      click:
        tools: *newer
        calls:
          - {action: left_click, coordinate: "{{left_edge}}"}
          - {action: left_click, coordinate: "{{origin}}"}
      scroll: {calls: [{action: scroll, coordinate: "{{top_edge}}", scroll_direction: up, scroll_amount: 1}]}
      drag:
        tools: *newer
        calls: [{action: left_click_drag, start_coordinate: "{{origin}}", coordinate: "{{there}}"}]

  - id: coordinate/last-pixel
    title: The last pixel is valid.
    given: {near_edge: true}
    each:
      move: {calls: [{action: mouse_move, coordinate: "{{corner}}"}]}
      click: {tools: *newer, calls: [{action: left_click, coordinate: "{{corner}}"}]}

  - id: coordinate/negative
    title: A negative coordinate is refused.
    calls: *everywhere
    each:
      x: {values: {point: [-1, "{{y}}"]}}
      y: {values: {point: ["{{x}}", -1]}}

  - id: coordinate/on-the-edge
    title: The width and the height are one past the last pixel, and are refused.
    given: {near_edge: true}
    calls: *everywhere
    each:
      x: {values: {point: ["{{width}}", "{{y}}"]}}
      y: {values: {point: ["{{x}}", "{{height}}"]}}

  - id: coordinate/beyond
    title: A point beyond the model's picture is refused, even if the real screen is large enough to hold it.
    given: {near_edge: true}
    calls: *everywhere
    each:
      x: {values: {point: ["{{beyond_x}}", "{{y}}"]}}
      y: {values: {point: ["{{x}}", "{{beyond_y}}"]}}

  - id: coordinate/huge
    title: A coordinate that is large enough to wrap around is refused.
    calls: *everywhere
    each:
      16-bits: {values: {point: ["{{x_16_bits}}", "{{y}}"]}}
      32-bits: {values: {point: ["{{x}}", "{{y_32_bits}}"]}}

  - id: coordinate/fraction
    title: A fractional coordinate is refused.
    calls: *everywhere
    values: {point: ["{{x_and_a_half}}", "{{y}}"]}

  - id: coordinate/boolean
    title: true and false are not coordinates.
    calls: *everywhere
    values: {point: [true, true]}

  - id: coordinate/text
    title: Text is not a coordinate.
    calls: *everywhere
    each:
      digits: {values: {point: ["{{x_text}}", "{{y_text}}"]}}
      word: {values: {point: ["{{x}}", middle]}}
      whole-point: {values: {point: "55"}}

  - id: coordinate/shape
    title: A point is a list of exactly two numbers.
    calls: *everywhere
    each:
      empty: {values: {point: []}}
      one: {values: {point: ["{{x}}"]}}
      three: {values: {point: ["{{x}}", "{{y}}", 1]}}
      null-inside: {values: {point: ["{{x}}", null]}}
      number: {values: {point: 0}}

  - id: coordinate/missing
    title: A move or a drag without its point is refused.
    calls:
      - {action: mouse_move}
      - {action: mouse_move, coordinate: null}
      - {action: left_click_drag, start_coordinate: "{{here}}"}
      - {action: left_click_drag, coordinate: "{{top_edge}}"}
      - {action: zoom}

  - id: coordinate/stray
    title: An action that needs no point does not go to an invalid one.
    calls:
      - {action: left_mouse_down, coordinate: [-1, -1]}
      - {action: left_mouse_up, coordinate: [-1, -1]}
      - {action: type, text: a, coordinate: [-1, -1]}

  - id: coordinate/cursor-position
    title: cursor_position answers in the model's pixels.
    calls:
      - {action: mouse_move, coordinate: "{{there}}"}
      - {action: cursor_position}

  - id: coordinate/screenshot
    title: A screenshot shows the whole screen, at the size that the model is told.
    calls: [{action: screenshot}]

  - id: coordinate/zoom
    title: A zoom shows the region that was asked for.
    calls: *zoom
    each:
      middle: {values: {region: ["{{x}}", "{{y}}", "{{x1}}", "{{y1}}"]}}
      from-zero: {values: {region: ["{{left}}", "{{top}}", "{{x}}", "{{y1}}"]}}
      to-the-corner: {given: {near_edge: true}, values: {region: ["{{left}}", "{{top}}", "{{right}}", "{{bottom}}"]}}

  - id: coordinate/after-zoom
    title: After a zoom, points are still pixels of the whole screenshot.
    tools: [computer_20251124, computer_toolset_20260801]
    calls:
      - {action: zoom, region: ["{{x}}", "{{y}}", "{{x1}}", "{{y1}}"]}
      - {action: left_click, coordinate: "{{there}}"}

  - id: coordinate/zoom-outside
    title: A region with a corner off the screen is refused.
    each:
      negative:
        calls:
          - {action: zoom, region: [-1, "{{y}}", "{{x1}}", "{{y1}}"]}
          - {action: zoom, region: ["{{x}}", -1, "{{x1}}", "{{y1}}"]}
      beyond:
        given: {near_edge: true}
        calls:
          - {action: zoom, region: ["{{x}}", "{{y}}", "{{beyond_x}}", "{{y1}}"]}
          - {action: zoom, region: ["{{x}}", "{{y}}", "{{x1}}", "{{beyond_y}}"]}
          - {action: zoom, region: ["{{width}}", "{{y}}", "{{beyond_x}}", "{{y1}}"]}
          - {action: zoom, region: ["{{x}}", "{{y}}", "{{x1}}", "{{y_32_bits}}"]}

  - id: coordinate/zoom-empty
    title: A region that is empty, or whose corners are swapped, is refused.
    calls:
      - {action: zoom, region: ["{{x}}", "{{y}}", "{{x}}", "{{y1}}"]}
      - {action: zoom, region: ["{{x1}}", "{{y}}", "{{x}}", "{{y1}}"]}
      - {action: zoom, region: ["{{x}}", "{{y1}}", "{{x1}}", "{{y}}"]}

  - id: coordinate/zoom-malformed
    title: A region is a list of exactly four integers.
    calls:
      - {action: zoom, region: ["{{x}}", "{{y}}", "{{x1}}"]}
      - {action: zoom, region: ["{{x}}", "{{y}}", "{{x1}}", "{{y1}}", 1]}
      - {action: zoom, region: ["{{x_and_a_half}}", "{{y}}", "{{x1}}", "{{y1}}"]}
      - {action: zoom, region: [true, true, "{{x1}}", "{{y1}}"]}
      - {action: zoom, region: ["{{x_text}}", "{{y_text}}", "{{x1}}", "{{y1}}"]}
