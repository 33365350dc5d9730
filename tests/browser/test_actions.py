"""Each word of the vocabulary, on the controls that pages really use."""

import pytest
from aiohttp import web

from orchestrator.errors import Fault

# Pages answer only to real input, and write what happened into the status line.
SAY = """<p role=status>Nothing</p><script>
const say = (text) => { if (!event || event.isTrusted) document.querySelector('[role=status]').textContent = text }
</script>"""
BOX = '<span style="display:inline-block;width:16px;height:16px;border:2px solid #333"></span>'
FRUIT = "<option>Apple<option disabled>Banana<optgroup label=More><option>Cherry pie<option>Cherry</optgroup>"
CHOSE_FILE = "onchange=\"this.files[0].text().then((text) => say(this.files[0].name + ' ' + text))\""

CASES = {
    "double click": ("<b ondblclick=\"say('twice')\">Row</b>", "click: {text: Row, double: true}", "twice"),
    "right click": ("<b oncontextmenu=\"say('menu')\">Row</b>", "click: {text: Row, button: right}", "menu"),
    "repeated click": (
        "<button onclick=\"say('n' + (window.n = -~window.n))\">+</button>",
        "click: {role: button, times: 3}",
        "n3",
    ),
    "exact name first": (
        "<button onclick=\"say('all')\">Delete all</button><button onclick=\"say('one')\">Delete</button>",
        "click: {role: button, name: delete}",
        "one",
    ),
    "accents spelled apart in the page": (
        "<button>Cafe\u0301 noir</button><button onclick=\"say('plain')\">Cafe\u0301</button>",
        "click: {role: button, name: Caf\u00e9}",
        "plain",
    ),
    "accents spelled apart in a pattern": (
        "<button onclick=\"say('found')\">Cr\u00e8me</button>",
        "click: {text: /^cre\u0300me$/}",
        "found",
    ),
    "the one in front of a modal": (
        "<button>Delete</button><dialog><button onclick=\"say('front'); this.parentNode.close()\">Delete</button></dialog>"
        "<script>document.querySelector('dialog').showModal()</script>",
        "click: {role: button, name: Delete}",
        "front",
    ),
    "within the second row": (
        "<li>A <button onclick=\"say('first')\">Go</button><li>B <button onclick=\"say('second')\">Go</button>",
        "click: {role: button, within: {role: listitem, nth: 1}}",
        "second",
    ),
    "added on hover": (
        "<li onmouseenter=\"this.innerHTML = `Row <button onclick=say('hit')>Go</button>`\">Row",
        "click: {role: button, within: {role: listitem}}",
        "hit",
    ),
    "enabled a moment later": (
        "<button disabled onclick=\"say('late')\">Go</button>"
        "<script>setTimeout(() => document.querySelector('button').disabled = false, 600)</script>",
        "click: {role: button}",
        "late",
    ),
    "falsely said to be disabled": (
        "<button aria-disabled=true onclick=\"say('worked')\">Go</button>",
        "click: {role: button, if_enabled: true}",
        "worked",
    ),
    "missing but optional": ("", "click: {role: button, if_shown: true}", "Nothing"),
    "hover": ("<b onmouseenter=\"say('over')\">Row</b>", "hover: {text: Row}", "over"),
    "fill": (
        '<label>Name <input value=old oninput="say(value)"></label>',
        "fill: {label: Name, value: Zoë 1}",
        "Zoë 1",
    ),
    "fill a field called labels": (
        '<form><label>Tags <input name=labels oninput="say(value)"></label></form>',
        "fill: {label: Tags, value: a}",
        "a",
    ),
    "fill with nothing": (
        "<input aria-label=N value=old oninput=\"say('is ' + value.length)\">",
        "fill: {label: N, value: ''}",
        "is 0",
    ),
    "fill a borderless field": (
        '<div style="border:1px solid;width:190px"><input aria-label=Name style="border:0" oninput="say(value)"></div>',
        "fill: {label: Name, value: typed}",
        "typed",
    ),
    "fill lines": (
        '<textarea aria-label=N oninput="say(value)"></textarea>',
        'fill: {label: N, value: "a\\nb"}',
        "a b",
    ),
    "fill editable": (
        '<div contenteditable oninput="say(innerText)">old</div>',
        "fill: {text: old, value: new}",
        "new",
    ),
    "fill a date": (
        '<input type=date aria-label=D oninput="say(value)">',
        "fill: {label: D, value: '2026-03-01'}",
        "2026-03-01",
    ),
    "fill a time": ('<input type=time aria-label=T oninput="say(value)">', "fill: {label: T, value: '14:30'}", "14:30"),
    "fill a date and time": (
        '<input type=datetime-local aria-label=T oninput="say(value)">',
        "fill: {label: T, value: '2026-03-01T09:05'}",
        "2026-03-01T09:05",
    ),
    "fill a slider": ('<input type=range aria-label=S oninput="say(value)">', "fill: {label: S, value: '43'}", "43"),
    "native select": (
        f'<select aria-label=F onchange="say(value)">{FRUIT}</select>',
        "select: {label: F, option: Cherry}",
        "Cherry",
    ),
    "list select": (
        f'<select size=6 aria-label=F onchange="say(value)">{FRUIT}</select>',
        "select: {label: F, option: pie}",
        "Cherry pie",
    ),
    "custom select": (
        '<button role=combobox onclick="nextSibling.hidden = false">Pick</button><ul hidden>'
        "<li role=option>Apple<li role=option onclick=\"say('pear')\">Pear</ul>",
        "select: {role: combobox, option: Pear}",
        "pear",
    ),
    "checkbox": ('<label><input type=checkbox onchange="say(checked)"> Loop</label>', "check: {label: Loop}", "true"),
    "uncheck": ('<input type=checkbox checked aria-label=L onchange="say(checked)">', "uncheck: {label: L}", "false"),
    "styled checkbox": (
        f'<label><input type=checkbox hidden onchange="say(checked)">{BOX} Loop</label>',
        "check: {role: checkbox, name: Loop}",
        "true",
    ),
    "clear checkbox over its picture": (
        f'<span style="position:relative">{BOX}<input type=checkbox aria-label=Loop onchange="say(checked)" '
        'style="opacity:0;position:absolute;inset:0;margin:0"></span>',
        "check: {label: Loop}",
        "true",
    ),
    "switch": (
        "<button role=switch aria-checked=false onclick=\"say('on')\">Loop</button>",
        "check: {role: switch}",
        "on",
    ),
    "file input": (
        f"<input type=file aria-label=Logo {CHOSE_FILE}>",
        "upload: {label: Logo, files: [d/a.txt]}",
        "a.txt d/a.txt",
    ),
    "styled file input": (
        f"<label for=f>Choose a logo</label><input id=f type=file hidden {CHOSE_FILE}>",
        "upload: {label: logo, files: [a.txt]}",
        "a.txt a.txt",
    ),
    "key": ("<script>onkeydown = (e) => say(e.key)</script>", "press: Escape", "Escape"),
    "key on a button": (
        '<a href=#>x</a><button onkeyup="say(event.key)">Go</button>',
        "press: {role: button, key: Delete}",
        "Delete",
    ),
    "canvas by coordinates": (
        "<canvas onclick=\"say(event.offsetX + ',' + event.offsetY)\" style=display:block></canvas>",
        "click: {css: canvas, at: [40, 25]}",
        "40,25",
    ),
    "drag on a canvas": (
        "<canvas onpointerup=\"say(event.offsetX + ',' + event.offsetY)\" style=display:block></canvas>",
        "drag: {css: canvas, at: [10, 10], by: [50, 20]}",
        "60,30",
    ),
    "drag and drop": (
        "<p draggable=true>Card</p><p ondragover=event.preventDefault() ondrop=\"say('dropped')\">Bin</p>",
        "drag: {text: Card, to: {text: Bin}}",
        "dropped",
    ),
    "held drag": (
        "<p draggable=true>Card</p><p ondragover=\"event.preventDefault(); say('over')\" ondrop=\"say('dropped')\">Bin</p>",
        "drag: {text: Card, to: {text: Bin}, hold: true}, expect: {role: status, contains: over}, wait: 0.1",
        "dropped",
    ),
    "page that a closing modal has switched off": (
        "<button onclick=\"document.body.style.pointerEvents = 'none'; setTimeout(() => document.body.style = '', 1500)\">"
        "Close</button><div onclick=\"say('heard')\">Tag</div>",
        "click: {role: button}, click: {text: Tag}",
        "heard",
    ),
    "under a toast of five seconds": (
        '<button onclick="t.hidden = false; setTimeout(() => t.remove(), 5600)">Save</button><b onclick="say(\'free\')">Tag</b>'
        "<div id=t hidden style=position:fixed;inset:0;background:#eee>Saved</div>",
        "click: {role: button}, click: {text: Tag}",
        "free",
    ),
    "pattern with a flag": ("<b onclick=\"say('hit')\">Row 7</b>", "click: {text: '/row [0-9]/i'}", "hit"),
    "wheel": (
        "<div aria-label=L style=height:50px;overflow:auto onscroll=say(scrollTop)><p style=height:900px>Long</div>",
        "scroll: {label: L, by: [0, 120]}",
        "120",
    ),
    "viewport": (
        "<script>onresize = () => say(innerWidth)</script>",
        "goto: /, viewport: {width: 400, height: 500}",
        "400",
    ),
    "confirm": (
        "<button onclick=\"say(confirm('Sure?'))\">Go</button>",
        "click: {role: button}, expect: {dialog: Sure}",
        "true",
    ),
    "dismiss": (
        "<button onclick=\"say(confirm('Sure?'))\">Go</button>",
        "dialog: dismiss, click: {role: button}",
        "false",
    ),
    "prompt": (
        "<button onclick=\"say(prompt('Name?'))\">Go</button>",
        "dialog: {text: Reel}, click: {role: button}",
        "Reel",
    ),
    "reload": ("<script>say('load ' + (localStorage.n = -~localStorage.n))</script>", "reload", "load 2"),
}


@pytest.mark.parametrize(("page", "steps", "said"), CASES.values(), ids=CASES)
async def test_action_has_its_effect_through_real_input(probe, page, steps, said):
    records = await probe(SAY + page, f"[{steps}, expect: {{role: status, contains: '/^{said}$/'}}]")
    assert records.failure is None


FORM = """<style>div{position:absolute;left:100px;top:200px;width:50px;height:20px;background:red}</style>
<input aria-label=Size value=15 autofocus><button disabled>Go</button><input type=checkbox aria-label=On checked>
<div id=a></div><div id=b style="left:150px"></div>"""
CHECKS = [
    ("{label: Size, value: '15'}", "{label: Size, value: '5'}"),
    ("{label: Size, value: '/^1/'}", "{label: Size, value: '/^5/'}"),
    ("{label: Size, focused: true}", "{label: 'On', focused: true}"),
    ("{role: button, enabled: false}", "{role: button, enabled: true}"),
    ("{label: 'On', checked: true}", "{label: 'On', checked: false}"),
    ("{css: '#a', style: {background-color: '#f00'}}", "{css: '#a', style: {background-color: blue}}"),
    ("{css: '#a', box: {width: 50, top: {min: 199}}}", "{css: '#a', box: {width: 53}}"),
    ("{css: '#b', box: {left: {of: {css: '#a'}, side: right}}}", "{css: '#b', box: {left: {of: {css: '#a'}}}}"),
    ("{css: div, box: {left: 150}}", "{css: div, nth: 0, box: {left: 150}}"),
    ("{url: 'localhost:3000'}", "{url: /elsewhere}"),
]


@pytest.mark.parametrize(("true", "false"), CHECKS, ids=[true for true, _ in CHECKS])
async def test_check_holds_only_when_it_is_true(probe, true, false):
    records = await probe(FORM, f"[expect: {true}, expect: {false}]", wait=0.3)
    assert [record.outcome for record in records] == ["ok", "ok", "failed"], records[-1].detail


async def test_disabled_button_fails_a_click_unless_the_probe_allows_it(probe):
    records = await probe(FORM, "[click: {role: button, if_enabled: true}, click: {role: button}]", wait=0.3)
    assert [record.outcome for record in records] == ["ok", "ok", "failed"]
    assert "disabled" in records.failure


async def test_alert_tells_the_user(probe):
    page = "<button onclick=\"alert('At most five')\">Add</button>"
    assert (await probe(page, "[click: {role: button}, expect: {text: /at most/}]")).failure is None


@pytest.mark.parametrize("step", ["expect: {text: Second}", "click: {text: Second}"])
async def test_step_follows_a_tab_that_opens_while_it_waits(probe, step):
    pages = {
        "/": "<button onclick=\"setTimeout(() => window.open('/two'), 700)\">Open</button>",
        "/two": "<h1>Second</h1>",
    }
    assert (await probe(pages, f"[click: {{role: button}}, {step}]", wait=3)).failure is None


async def test_links_lead_on_and_back_and_into_new_tabs(probe):
    pages = {"/": "<a href=/two>Next</a> <a href=/two target=_blank>Apart</a>", "/two": "<h1>Second</h1>"}
    steps = """[click: {text: Next}, expect: {text: Second}, expect: {url: /two}, back, expect: {text: Apart},
                click: {text: Apart}, expect: {text: Second}]"""
    assert (await probe(pages, steps)).failure is None


@pytest.mark.parametrize(
    "link",
    [
        "<a href=/reel.zip>Export</a>",
        "<a href=/reel.zip target=_blank>Export</a>",
        "<b onclick=\"window.open('/reel.zip')\">Export</b>",
    ],
)
async def test_download_is_noticed_and_the_page_stays_in_front(probe, link):
    async def archive(request):
        return web.Response(body=b"PK", content_type="application/zip")

    steps = "[click: {text: Export}, expect: {download: reel.zip}, expect: {text: Export, count: 1}]"
    assert (await probe({"/": link, "/reel.zip": archive}, steps)).failure is None


async def test_swapped_frame_and_redirect_do_not_repeat_the_click(probe):
    clicks = []

    async def count(request):
        clicks.append(1)
        return web.Response()

    page = """<iframe src=/frame></iframe><button onclick="fetch('/count').then(() => {
        document.querySelector('iframe').replaceWith(document.createElement('iframe'));
        setTimeout(() => location = '/hop1', 30) })">Go</button>"""
    hops = {
        f"/hop{n}": f"Wait<script>setTimeout(() => location = '/hop{n + 1}', {n * 15})</script>" for n in range(1, 6)
    }
    pages = {"/": page, "/frame": "Inner", "/count": count, **hops, "/hop6": "<h1>Arrived</h1>"}
    assert (await probe(pages, "[click: {role: button}, expect: {text: Arrived}]")).failure is None
    assert clicks == [1]


@pytest.mark.parametrize("step", ["expect: {css: 'a[['}", "press: Entr", "expect: {text: '/(?P<a>x)/'}"])
async def test_probe_that_cannot_run_is_the_task_s_fault(probe, step):
    with pytest.raises(Fault) as raised:
        await probe("<h1>Page</h1>", f"[{step}]")
    assert raised.value.cause == "task"


async def test_animation_that_starts_as_the_page_is_held_still_ends(probe):
    page = """<style>@keyframes leave { to { opacity: 0; transform: scale(.9) } } .leaving { animation: leave .15s }
    #box { width: 500px; height: 300px; background: teal; box-shadow: 0 0 40px; backdrop-filter: blur(9px) }</style>
    <button onclick="requestAnimationFrame(() => setTimeout(() => box.className = 'leaving'))">Close</button>
    <p id=log>Ended 0</p><div id=box onanimationend="this.className = ''; log.textContent = 'Ended ' + ++ended"></div>
    <script>let ended = 0</script>"""
    steps = "".join(f"- click: {{text: Close}}\n- expect: {{text: Ended {count}}}\n" for count in range(1, 4))
    assert (await probe(page, steps, between_steps=0.1)).failure is None


async def test_animation_that_ends_as_the_page_is_held_still_tells_the_page(probe):
    bars = "".join(f"<i style='animation-duration: {3 * index}ms'></i>" for index in range(1, 81))
    page = f"""<style>@keyframes leave {{ to {{ opacity: 0 }} }} .leaving i {{ animation-name: leave }}
    i {{ float: left; width: 60px; height: 40px; background: teal }}</style>
    <button onclick="box.className = 'leaving'">Close</button><p id=log></p><div id=box>{bars}</div>
    <script>let ended = 0; box.onanimationend = () => {{ if (++ended % 80 == 0) box.className = ''; log.textContent = ended + ' ended' }}</script>"""
    steps = "".join(f"- click: {{text: Close}}\n- expect: {{text: {80 * count} ended}}\n" for count in range(1, 4))
    assert (await probe(page, steps)).failure is None


async def test_page_hears_of_the_scrolling_that_we_do_while_it_is_held(probe):
    page = """<p id=log style="position: fixed; top: 0">At the top</p><p style="margin-top: 3000px">Footer</p>
    <script>onscroll = () => log.textContent = 'Scrolled'</script>"""
    assert (await probe(page, "- expect: {text: Footer}\n- expect: {text: Scrolled}")).failure is None


async def test_date_can_be_emptied_so_that_its_form_is_sent(probe):
    page = "<form onsubmit=\"say('sent' + d.value); return false\"><input id=d type=date aria-label=Day value=2026-03-01><button>Go"
    steps = "[fill: {label: Day, value: ''}, click: {role: button}, expect: {role: status, contains: '/^sent$/'}]"
    assert (await probe(SAY + page, steps)).failure is None


async def test_printing_is_seen_as_a_dialog(probe):
    assert (
        await probe("<button onclick=print()>Go</button>", "- click: {text: Go}\n- expect: {dialog: printing}")
    ).failure is None


async def test_row_of_a_scrolling_list_is_not_given_the_colour_of_what_lies_over_its_box(probe):
    rows = "".join(f"<p style='margin:0;height:60px;background:{one}'>Row</p>" for one in ("red", "lime", "blue") * 2)
    page = f"<div style=height:300px></div><div style=height:60px;overflow:auto>{rows}</div>"
    one, each = (await probe(page, "[measure: {text: Row, nth: 1}, measure: {text: Row}]"))[-2:]
    assert next(iter(one.measured[0].painted)) == "#00ff00"
    assert [next(iter(row.painted), None) for row in each.measured] == ["#ff0000", *[None] * 5]
