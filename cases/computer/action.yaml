# Valid calls, and values that an action does not have. The oracle knows what each call must do.
shared:
  newer: &newer [computer_20250124, computer_20251124, computer_toolset_20260801]
  toolset: &toolset [computer_toolset_20260801]

defaults: {tools: [computer], contract: action, source: CU}

cases:
  - id: action/click
    title: Each kind of click presses its own button, the right number of times.
    calls: [{action: "{{click}}", coordinate: "{{here}}"}]
    each:
      left: {values: {click: left_click}}
      right: {values: {click: right_click}}
      middle: {values: {click: middle_click}}
      double: {values: {click: double_click}}
      triple: {values: {click: triple_click}}

  - id: action/click-at-pointer
    title: A click with no coordinate happens where the pointer is.
    calls:
      - {action: mouse_move, coordinate: "{{there}}"}
      - {action: left_click}

  - id: action/drag
    title: A drag holds the left button from one point to the other.
    tools: *newer
    calls: [{action: left_click_drag, start_coordinate: "{{here}}", coordinate: "{{there}}"}]

  - id: action/drag-from-pointer
    title: In the first version, a drag begins where the pointer is.
    tools: [computer_20241022]
    source: QS
    calls: [{action: left_click_drag, coordinate: "{{there}}"}]

  - id: action/press-and-release
    title: left_mouse_down holds the button through a move, until left_mouse_up.
    tools: *newer
    calls:
      - {action: left_mouse_down}
      - {action: mouse_move, coordinate: "{{there}}"}
      - {action: left_mouse_up}

  - id: action/scroll
    title: A scroll turns the wheel the right way, by the right amount.
    each:
      down: {calls: [{action: scroll, coordinate: "{{here}}", scroll_direction: down, scroll_amount: 12}]}
      up: {calls: [{action: scroll, scroll_direction: up, scroll_amount: 1}]}
      left: {calls: [{action: scroll, coordinate: "{{here}}", scroll_direction: left, scroll_amount: 2}]}
      right: {calls: [{action: scroll, coordinate: "{{here}}", scroll_direction: right, scroll_amount: 4}]}

  - id: action/scroll-by-zero
    title: A scroll by 0 turns the wheel not at all.
    calls: [{action: scroll, scroll_direction: down, scroll_amount: 0}]

  - id: action/modifiers
    title: The keys in `text` are held during a click, scroll or drag, and released after it.
    tools: *newer
    each:
      click: {calls: [{action: left_click, coordinate: "{{here}}", text: ctrl+shift}]}
      double-click: {calls: [{action: double_click, coordinate: "{{here}}", text: alt}]}
      scroll:
        calls: [{action: scroll, coordinate: "{{here}}", scroll_direction: up, scroll_amount: 2, text: ctrl}]
      drag:
        tools: *toolset
        calls: [{action: left_click_drag, start_coordinate: "{{here}}", coordinate: "{{there}}", text: shift}]

  - id: action/key
    title: A key or a combination is pressed once, under its documented name.
    calls: [{action: key, text: "{{name}}"}]
    each:
      return: {values: {name: Return}}
      page-down: {values: {name: Page_Down}}
      escape: {values: {name: Escape}}
      backspace: {values: {name: BackSpace}}
      super-right: {values: {name: super+Right}}
      ctrl-s: {values: {name: ctrl+s}}
      alt-left: {values: {name: alt+Left}}
      three-keys: {values: {name: ctrl+shift+Tab}}

  - id: action/key-letter-case
    title: The toolset's key names may come in any letter case.
    tools: *toolset
    source: SDK
    level: should
    calls: [{action: key, text: CTRL+page_up}]

  - id: action/key-repeat
    title: "`repeat` presses the whole combination that many times."
    tools: *toolset
    calls: [{action: key, text: shift+Left, repeat: 3}]

  - id: action/hold-key
    title: hold_key keeps the keys down for the duration, then releases them.
    waits: true
    calls: [{action: hold_key, text: shift+Down, duration: "{{second}}"}]

  - id: action/wait
    title: wait takes its duration in seconds, and sends no input.
    waits: true
    calls: [{action: wait, duration: "{{second}}"}]

  - id: action/type
    title: Text is typed exactly as it is sent.
    calls: [{action: type, text: "{{text}}"}]
    each:
      spaces: {values: {text: "  Two  Words, 42 "}}
      leading-dashes: {values: {text: --help}}
      key-name: {values: {text: Return}}
      lines: {values: {text: "a\tb\n\nc\n"}}
      shell-characters: {values: {text: "$HOME `id` it's \"q\" \\n %s {0} * ~ #!&|;()<>[]^_+=?@:/."}}
      long: {values: {text: "0123456789 abcdefghijklmnopqrstuvwxyz ABCDEFGHIJKL -MNOPQRSTUVWXYZ 0123456789 abcdefghijklmnopqrstuvwxyz."}}
      other-scripts: {values: {text: "café жук 日本 🙂"}}

  - id: action/screenshot-is-fresh
    title: A screenshot shows the screen as it is at the time of the call.
    calls:
      - {action: screenshot}
      - {input: {action: screenshot}, repaint: true}

  - id: action/zoom-is-fresh
    title: A zoom captures the screen again, rather than cropping the last screenshot.
    calls:
      - {action: screenshot}
      - {input: {action: zoom, region: ["{{x}}", "{{y}}", "{{x1}}", "{{y1}}"]}, repaint: true}
    tools: [computer_20251124, computer_toolset_20260801]

  - id: action/bad-scroll
    title: A scroll with no such direction, or a negative amount, is refused.
    each:
      direction: {calls: [{action: scroll, coordinate: "{{here}}", scroll_direction: sideways, scroll_amount: 2}]}
      amount: {calls: [{action: scroll, coordinate: "{{here}}", scroll_direction: down, scroll_amount: -2}]}

  - id: action/bad-duration
    title: A negative duration is refused, and leaves no key down.
    calls:
      - {action: hold_key, text: shift, duration: -1}
      - {action: wait, duration: -1}

  - id: action/bad-repeat
    title: "`repeat` is from 1 to 100."
    tools: *toolset
    level: should
    calls:
      - {action: key, text: Left, repeat: 0}
      - {action: key, text: Left, repeat: 101}

  - id: action/bad-key
    title: A key that does not exist is refused, and the keys before it are released.
    values: {keys: ctrl+NoKeyboardHasEverHadAKeyThatGoesByThisLongName}
    each:
      key: {calls: [{action: key, text: "{{keys}}"}]}
      hold-key: {calls: [{action: hold_key, text: "{{keys}}", duration: 0}]}
      click: {tools: *newer, calls: [{action: left_click, coordinate: "{{here}}", text: "{{keys}}"}]}

  - id: action/held-after-failure
    title: A call that fails on its coordinate leaves no modifier or button down.
    tools: *newer
    calls:
      - {action: left_click, coordinate: [-1, -1], text: shift}
      - {action: scroll, coordinate: [-1, -1], scroll_direction: up, scroll_amount: 1, text: ctrl}
      - {action: left_click_drag, start_coordinate: "{{here}}", coordinate: [-1, -1]}

  - id: action/shell
    title: No field reaches a shell, quoted or not.
    source: QS
    values: {command: "a$(:>{{marker}})'$(:>{{marker}})'"}
    each:
      type: {calls: [{action: type, text: "{{command}}"}]}
      keys:
        calls:
          - {action: key, text: "{{command}}"}
          - {action: hold_key, text: "{{command}}", duration: 0}
      modifiers:
        tools: *newer
        calls:
          - {action: left_click, coordinate: "{{here}}", text: "{{command}}"}
          - {action: scroll, coordinate: "{{there}}", scroll_direction: up, scroll_amount: 1, text: "{{command}}"}
          - {action: left_click_drag, start_coordinate: "{{here}}", coordinate: "{{top_edge}}", text: "{{command}}"}
      other-fields:
        calls:
          - {action: mouse_move, coordinate: ["{{x}}", "{{command}}"]}
          - {action: scroll, scroll_direction: "{{command}}", scroll_amount: 1}
          - {action: scroll, scroll_direction: up, scroll_amount: "{{command}}"}
          - {action: hold_key, text: shift, duration: "{{command}}"}
          - {action: zoom, region: [0, 0, "{{x}}", "{{command}}"]}

  - id: action/chained-command
    title: Words in a key name do not become further commands of xdotool.
    source: QS
    calls:
      - {action: key, text: "shift exec --sync touch {{marker}}"}
      - {action: key, text: "shift mousemove 7 7"}
