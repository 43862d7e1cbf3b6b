// The cutoff plot and the what-if. Both read exact aggregates from the report; all text goes in as text.
(() => {
  "use strict";
  const byId = (id) => document.getElementById(id);
  const data = JSON.parse(byId("report-data").textContent);
  byId("explore").hidden = false;

  const format = (options) => {
    const formatter = new Intl.NumberFormat(data.locale, { numberingSystem: "latn", ...options });
    return (value) => (Number.isFinite(value) ? formatter.format(value + 0).replace("-", "−") : "n/a");
  };
  const fraction = (digits) => ({ minimumFractionDigits: digits, maximumFractionDigits: digits });
  const money = format({ style: "currency", currency: data.currency, ...fraction(data.digits) });
  const [few, many] = [format({ maximumFractionDigits: 1 }), format(fraction(0))];
  const count = (cases) => (cases < 100 ? few : many)(cases);
  const percent = format({ style: "percent", ...fraction(1) });
  const brief = format({ maximumSignificantDigits: 3 });
  const exact = format({ maximumSignificantDigits: 17, useGrouping: false });
  const cutoffText = (cutoff) => (cutoff === null ? "none" : exact(cutoff));

  function show(list, figures) {
    list.replaceChildren(
      ...figures.map(([name, value]) => {
        const item = document.createElement("div");
        item.append(Object.assign(document.createElement("dt"), { textContent: name }));
        item.append(Object.assign(document.createElement("dd"), { textContent: value }));
        return item;
      }),
    );
  }

  // Of profits that differ only by rounding, the first wins: the fewest actions, or the first name.
  function firstBest(items, profitOf) {
    const profits = items.map(profitOf);
    const slack = 1e-10 * Math.max(...profits.map(Math.abs));
    const best = Math.max(...profits);
    return items[profits.findIndex((profit) => profit >= best - slack)];
  }

  function whatIf() {
    const inputs = [...byId("what-if-amounts").querySelectorAll("input")];
    const banner = byId("what-if-banner");
    const CHOSEN = 0, REPORTED = 1;

    function figures() {
      const amounts = new Map(inputs.map((input) => [input.name, input.valueAsNumber]));
      const rates = data.lines.map(([sign, keys]) => keys.reduce((rate, key) => rate * amounts.get(key), sign));
      const worth = (quantities) => quantities.reduce((sum, quantity, line) => sum + quantity * rates[line], 0);
      if (data.favoursHigh && worth(data.favoursHigh) <= 0) return null;
      const profit = ({ option, cost }, rows) =>
        worth(option[3 + rows] ?? option[3]) - option[2][rows] * (amounts.get("fixed_cost") ?? 0) - cost;
      const rulesOf = ({ name, options, cost = 0 }) => options.map((option) => ({ name, option, cost }));
      const chosen = (rules) => firstBest(rules, (rule) => profit(rule, CHOSEN));
      const best = chosen(data.models.map((model) => chosen(rulesOf(model))));
      const naive = firstBest(data.naive.flatMap(rulesOf), (rule) => profit(rule, REPORTED));
      const rule = [["Cutoff", cutoffText(best.option[0])], ["Acted on", count(best.option[1])]];
      return [
        ["Best model", best.name],
        ...(data.kind === "nominal" ? [] : rule),
        ["Counted profit", money(profit(best, REPORTED))],
        ["Best with no model", naive.name],
        ["Its profit", money(profit(naive, REPORTED))],
        ["Counted gain", money(profit(best, REPORTED) - profit(naive, REPORTED))],
      ];
    }

    function update() {
      const changed = inputs.some((input) => input.valueAsNumber !== Number(input.defaultValue));
      const valid = inputs.every((input) => input.checkValidity());
      const found = valid ? figures() : null;
      document.body.classList.toggle("what-if", changed);
      byId("what-if-reset").disabled = banner.hidden = !changed;
      banner.textContent = !valid
        ? "What-if: an amount is empty or out of range."
        : found
          ? "What-if: these figures use your amounts and have no range. The rest of the report keeps its own."
          : "What-if: these amounts reward the opposite of what the scores predict, so no cutoff applies.";
      show(byId("what-if-readout"), found ?? []);
    }

    byId("what-if-amounts").addEventListener("input", update);
    byId("what-if-reset").addEventListener("click", () => {
      for (const input of inputs) input.value = input.defaultValue;
      update();
    });
    update();
  }

  function cutoffPlot() {
    const [plot, slider, models, partitions] = ["plot", "slider", "model", "partition"].map((id) => byId(`cutoff-${id}`));
    const LEFT = 52, TOP = 10, BOTTOM = 228, DASHES = ["", "", "7 3", "2 3"];
    let points, x, handle;
    for (const { name } of data.models) models.add(new Option(name, name, false, name === data.best));
    for (const name of Object.keys(data.partitions)) partitions.add(new Option(name, name, false, name === data.reported));
    const model = () => data.models[models.selectedIndex];

    function draw(tag, attributes, text = "") {
      const element = document.createElementNS(plot.namespaceURI, tag);
      for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
      element.textContent = text;
      return plot.appendChild(element);
    }

    function pointAt(place) {
      const counts = model().counts[partitions.value];
      const { cases, events } = data.partitions[partitions.value];
      const [acted, tp, profit] = [counts.acted[place], counts.events[place] ?? NaN, counts.profit?.[place] ?? NaN];
      const [fp, fn, tn] = [acted - tp, events - tp, cases - events - acted + tp].map((cell) => Math.max(cell, 0));
      const rates = { Sensitivity: tp / events, Specificity: tn / (cases - events), "PV+": tp / acted, Accuracy: (tp + tn) / cases };
      const cells = { "True positives": tp, "False positives": fp, "False negatives": fn, "True negatives": tn };
      const details =
        data.kind === "binary"
          ? [...Object.entries(cells).map(([name, cell]) => [name, count(cell)]), ...Object.entries(rates).map(([name, rate]) => [name, percent(rate)])]
          : [[data.kind === "uplift" ? "Effect on each" : "Mean outcome", brief(tp / acted)]];
      const cutoff = model().cutoffs[place];
      const figures = [["Cutoff", cutoffText(cutoff)], ["Acted on", count(acted)], ["Share", percent(acted / cases)], ["Counted profit", money(profit)]];
      return { cutoff, lines: data.kind === "binary" ? rates : { Profit: profit }, figures: [...figures, ...details] };
    }

    function layOut(cutoff) {
      points = model().cutoffs.map((_, place) => pointAt(place));
      const [nobody, ...scored] = points;
      const [first, last] = [scored[0].cutoff, scored.at(-1).cutoff];
      const beyond = first + ((first - last) / 50 || 0.02);
      for (const point of points) point.at = point === nobody ? beyond : point.cutoff;
      points.sort((one, other) => one.at - other.at);
      const right = plot.getBoundingClientRect().width - 78;
      x = (value) => LEFT + ((right - LEFT) * (value - points[0].at)) / (points.at(-1).at - points[0].at);
      const heights = data.kind === "binary" ? [0, 1] : [0, ...points.map((point) => point.lines.Profit).filter(Number.isFinite)];
      const [low, high] = [Math.min(...heights), Math.max(...heights)];
      const y = (value) => BOTTOM - ((BOTTOM - TOP) * (value - low)) / (high - low || 1);
      const tick = format(data.kind === "binary" ? { style: "percent" } : { notation: "compact" });
      plot.replaceChildren();
      for (const share of [0, 0.25, 0.5, 0.75, 1]) {
        const [up, across] = [low + share * (high - low), last + share * (first - last)];
        draw("line", { x1: LEFT, x2: right, y1: y(up), y2: y(up), stroke: "#e3e6ea" });
        draw("text", { x: LEFT - 6, y: y(up) + 4, "text-anchor": "end", fill: "#5b6572" }, tick(up));
        draw("text", { x: x(across), y: BOTTOM + 20, "text-anchor": "middle", fill: "#5b6572" }, brief(across));
      }
      const ends = Object.keys(nobody.lines).map((name, place) => {
        const drawn = points.filter((point) => Number.isFinite(point.lines[name]));
        const path = drawn.map((point) => `${x(point.at)},${y(point.lines[name])}`).join(" ");
        draw("polyline", { points: path, class: place ? "" : "first", "stroke-dasharray": DASHES[place] });
        return [y(drawn.at(-1)?.lines[name] ?? low), name];
      });
      let floor = 0;
      for (const [height, name] of ends.sort(([one], [other]) => one - other)) {
        floor = Math.max(height + 4, floor + 14);
        draw("text", { x: right + 6, y: floor, fill: "#1b2430" }, name);
      }
      const grip = `M0 0V${BOTTOM + 5}M0 ${BOTTOM / 2 - 7}l9 7l-9 7l-9-7z`;
      handle = draw("path", { d: grip, stroke: "#1b2430", fill: "#1b2430", "stroke-width": 2 });
      slider.max = points.length - 1;
      move(points.findIndex((point) => point.cutoff === cutoff));
    }

    function move(place) {
      const point = points[Math.max(place, 0)];
      slider.value = place;
      slider.setAttribute("aria-valuetext", cutoffText(point.cutoff));
      handle.setAttribute("transform", `translate(${x(point.at)})`);
      show(byId("cutoff-readout"), point.figures);
    }

    function drag(event) {
      if (event.type === "pointerdown") plot.setPointerCapture(event.pointerId);
      if (!plot.hasPointerCapture(event.pointerId)) return;
      const across = event.clientX - plot.getBoundingClientRect().left;
      move(points.indexOf(firstBest(points, (point) => -Math.abs(x(point.at) - across))));
    }

    const keepCutoff = () => layOut(points[slider.valueAsNumber].cutoff);
    plot.addEventListener("pointerdown", drag);
    plot.addEventListener("pointermove", drag);
    plot.addEventListener("click", () => slider.focus({ preventScroll: true }));
    slider.addEventListener("input", () => move(slider.valueAsNumber));
    models.addEventListener("change", () => layOut(model().cutoff));
    partitions.addEventListener("change", keepCutoff);
    window.addEventListener("resize", keepCutoff);
    layOut(model().cutoff);
  }

  whatIf();
  if (byId("cutoff-plot")) cutoffPlot();
})();
