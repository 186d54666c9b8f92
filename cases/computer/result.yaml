defaults: {tools: [computer], contract: result, source: HTC}

cases:
  - id: result/computer/success
    title: An action that worked gets a result that the API accepts, without is_error.
    calls:
      - {action: mouse_move, coordinate: "{{here}}"}
      - {action: screenshot}

  - id: result/computer/refusal
    title: A refused action gets a result that the API accepts, with is_error.
    calls: [{action: mouse_move, coordinate: [-1, -1]}]

  - id: result/computer/bad-text
    title: A call whose text is missing, or is no string, is refused.
    calls:
      - {action: type}
      - {action: type, text: null}
      - {action: type, text: [a, b]}
      - {action: key}
      - {action: key, text: {key: a}}
      - {action: hold_key, duration: 0}

  - id: result/computer/bad-number
    title: A call whose amount or duration is missing, or is no number, is refused.
    calls:
      - {action: scroll, scroll_direction: down, scroll_amount: many}
      - {action: scroll, scroll_direction: [down], scroll_amount: 1}
      - {action: hold_key, text: shift, duration: long}
      - {action: scroll, scroll_direction: down}
      - {action: wait}
