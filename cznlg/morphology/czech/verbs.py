"""Conjugation by rule, from the infinitive."""

import re

from .sounds import VOWELS, attach, endings, pairs, soften, syllables, words

# Root: 1st singular, 3rd singular, 3rd plural, past, imperative, passive; "-" where there is none.
# Each also serves its prefixed verbs.
_IRREGULAR = {
    row.split()[0]: row.split()[1:]
    for row in """
    mít mám má mají měl měj -
    moci mohu/můžu může mohou/můžou mohl - -
    moct můžu/mohu může můžou/mohou mohl - -
    pomoci pomohu/pomůžu pomůže pomohou/pomůžou pomohl pomoz -
    pomoct pomůžu/pomohu pomůže pomůžou/pomohou pomohl pomoz -
    smět smím smí smějí/smí směl - -
    chtít chci chce chtějí chtěl chtěj -
    jít jdu jde jdou šel jdi -
    přijít přijdu přijde přijdou přišel přijď -
    přijmout přijmu přijme přijmou přijal přijmi přijat
    vědět vím ví vědí věděl věz -
    jíst jím jí jedí jedl jez jeden
    sníst sním sní snědí snědl sněz sněden
    stát stojím stojí stojí stál stůj -
    stat stanu stane stanou stal staň -
    vzít vezmu vezme vezmou vzal vezmi vzat
    lézt lezu leze lezou lezl lez lezen
    nalézt naleznu nalezne naleznou nalezl nalezni nalezen
    jet jedu jede jedou jel jeď -
    nést nesu nese nesou nesl nes nesen
    vést vedu vede vedou vedl veď veden
    vézt vezu veze vezou vezl vez vezen
    číst čtu čte čtou četl čti čten
    říct řeknu řekne řeknou řekl řekni řečen
    říci řeknu řekne řeknou řekl řekni řečen
    péct peču peče pečou pekl peč pečen
    péci peču peče pečou pekl peč pečen
    téct teču teče tečou tekl teč -
    růst rostu roste rostou rostl rosť -
    klást kladu klade kladou kladl klaď kladen
    krást kradu krade kradou kradl kraď kraden
    plést pletu plete pletou pletl pleť pleten
    kvést kvetu kvete kvetou kvetl kveť -
    brát beru bere berou bral ber brán
    prát peru pere perou pral per prán
    psát píšu/píši píše píšou/píší psal piš psán
    spát spím spí spí spal spi -
    zvát zvu zve zvou zval zvi zván
    ptát ptám ptá ptají ptal ptej -
    znát znám zná znají znal znej znán
    dát dám dá dají dal dej dán
    zdát zdám zdá zdají zdál - -
    bát bojím bojí bojí bál boj -
    hrát hraji/hraju hraje hrají/hrajou hrál hraj hrán
    přát přeji/přeju přeje přejí/přejou přál přej -
    smát směji/směju směje smějí/smějou smál směj -
    hřát hřeji/hřeju hřeje hřejí/hřejou hřál hřej hřát
    poslat pošlu pošle pošlou poslal pošli poslán
    odeslat odešlu odešle odešlou odeslal odešli odeslán
    zaslat zašlu zašle zašlou zaslal zašli zaslán
    kázat kážu/káži káže kážou/káží kázal kaž kázán
    vázat vážu/váži váže vážou/váží vázal važ vázán
    mazat mažu maže mažou mazal maž mazán
    řezat řežu řeže řežou řezal řež řezán
    plavat plavu plave plavou plaval plav -
    skákat skáču skáče skáčou skákal skákej -
    začít začnu začne začnou začal začni začat
    vřít vřu vře vřou vřel vři vřen
    otevřít otevřu otevře otevřou otevřel otevři otevřen
    mřít mřu mře mřou mřel mři -
    přít přu pře přou přel při přen
    třít třu tře třou třel tři třen
    znít zním zní znějí/zní zněl zni -
    pomenout pomenu pomene pomenou pomněl pomeň pomenut
    """.strip().splitlines()
}
_PREFIXES = re.compile(
    r"(?:do|na|nade?|o|obe?|ode?|po|pode?|pro|pře|přede?|při|roze?|se?|u|ve?|vy|vze?|ze?|za){0,2}"
)
# Verbs in -et and -ět that go like "sázet", with -ejí and -ej; the others go like "trpět".
_LIKE_SAZET = endings(
    "ázet ízet áždět íždět ášet ácet racet ánět ádět ávět ápět ábět ouštět ouzet oušet áčet íjet "
    "ájet ážet ářet írat umět ybět uset áviset uviset ýšlet íbět ěšet ílet álet"
)
_SHORTER = {"á": "a", "í": "i", "ou": "u", "ý": "y"}
_PASSIVE_STEMS = (("st", "šť"), ("zd", "žď"), ("sl", "šl"), ("s", "š"), ("t", "c"), ("d", "z"))
_KEEPS_CONSONANT = endings("fotit chytit cítit dědit")
_PERSONS = tuple((number, person) for number in "SP" for person in "123")
_PARTICIPLE = pairs("MS: IS: FS:a NS:o MP:i IP:y FP:y NP:a")
_NOT_NEGATED = words("nechat nechávat nést nervovat nenávidět neutralizovat negovat")
_INFINITIVE = re.compile(
    f".*[{VOWELS}rl].*(?:[ai]t|[čřšžjlszc]et|[bpvmdtn]ět)|.*(?:[nm]out|plout|kout)"
    f"|{_PREFIXES.pattern}(?:[pžblšd]ít|snít|ctít|(?:m|kr|r|b)ýt)"
)
_NOUNS = words("""
    plat automat limit kredit balet svět květ let výlet počet účet rozpočet kout pocit soucit tablet
    předmět námět podnět úsvit zenit deficit profit apetit diplomat demokrat sešit přílet odlet
    bankomat parkomat granit satelit kokpit meat seat boat goat coat outlet filet kotlet závit zánět
    podmět střet dolet přelet nálet rozlet chvat úchvat obrat návrat zvrat převrat
""")
_SHORT_PASSIVE = re.compile(r"(?:.{3,}(?:[lvřčšžzcjb]en|ěn|ován)|(?:vít|zakáz|uzn|pod|d)án)")
_PASSIVE_NOUNS = words("kořen jelen březen duben červen květen blázen hřeben buben hrozen svícen")
_SHORT_ADJECTIVES = {"rád": "rád", "schopen": "schopn", "jist": "jist", "vědom": "vědom"}


def is_infinitive(word: str) -> bool:
    """Whether a lower-case word looks like an infinitive more than like a noun."""
    if word in _NOUNS:
        return False
    plain = word.removeprefix("ne")
    return bool(
        _INFINITIVE.fullmatch(plain) or _INFINITIVE.fullmatch(word) or _root(word) or _root(plain)
    )


def short_forms(word: str) -> list[tuple[str, str]]:
    """The (form, tag) pairs of a short passive such as povolen; none for any other word."""
    plain = word.removeprefix("ne")
    negation = "A" if plain == word else "N"
    if plain in _SHORT_ADJECTIVES:
        stem = word.removesuffix(plain) + _SHORT_ADJECTIVES[plain]
        return _participle(word, stem, f"AC{{}}------{negation}----")
    if _SHORT_PASSIVE.fullmatch(plain) and word not in _PASSIVE_NOUNS:
        return _participle(word, word, f"Vs{{}}---XX-{negation}P---")
    return []


def conjugate(infinitive: str) -> list[tuple[str, str]]:
    """The (form, tag) pairs of a verb, all negated if the infinitive is."""
    negated = infinitive.startswith("ne") and infinitive not in _NOT_NEGATED and len(infinitive) > 4
    verb = infinitive[2:] if negated else infinitive
    prefix, sign = ("ne", "N") if negated else ("", "A")
    found = [(verb, f"Vf--------{sign}----")]
    if verb == "být":
        present = ["jsem", "jsi", "ní" if negated else "je", "jsme", "jste", "jsou"]
        past, imperative, passive = "byl", "buď", "-"
    else:
        first, third, plural, past, imperative, passive = _parts(verb)
        present = [first, third + "š", third, third + "me", third + "te", plural]
    tenses = {"P": present}
    if future := {"být": "bud", "jít": "půjd", "jet": "pojed"}.get(verb):
        tenses["F"] = [future + ending for ending in ("u", "eš", "e", "eme", "ete", "ou")]
    for tense, cells in tenses.items():
        for (number, person), cell in zip(_PERSONS, cells, strict=True):
            found += [
                (form, f"VB-{number}---{person}{tense}-{sign}A---") for form in cell.split("/")
            ]
    past_stem = past[:-2] + "l" if past.endswith("šel") and verb.endswith("jít") else past
    found += _participle(past, past_stem, f"Vp{{}}---XR-{sign}A---")
    if imperative != "-":
        stem = imperative
        if imperative.endswith("i"):
            stem = attach(imperative[:-1], "ě")
        for form, who in ((imperative, "S---2"), (stem + "me", "P---1"), (stem + "te", "P---2")):
            found.append((form, f"Vi-{who}--{sign}----"))
    if passive != "-":
        found += _participle(passive, passive, f"Vs{{}}---XX-{sign}P---")
    return [(prefix + form, tag) for form, tag in found]


def _participle(masculine: str, stem: str, tag: str) -> list[tuple[str, str]]:
    return [
        (stem + end if end else masculine, tag.format(slot)) for slot, end in _PARTICIPLE.items()
    ]


def _root(verb: str) -> tuple[str, str] | None:
    """The prefix and the irregular root of a verb that has one."""
    for cut in range(len(verb) - 2):
        prefix, root = verb[:cut], verb[cut:]
        if not _PREFIXES.fullmatch(prefix):
            continue
        # A prefix shortens the infinitive: brát, vybrat; stát, dostat.
        lengthened = root[:-2] + "át" if prefix and root.endswith("at") else root
        for known in (root, lengthened):
            if known in _IRREGULAR:
                return prefix, known
    return ("zů", "stat") if verb == "zůstat" else None


def _parts(verb: str) -> list[str]:
    if found := _root(verb):
        prefix, root = found
        return [
            "/".join(form if form == "-" else prefix + form for form in cell.split("/"))
            for cell in _IRREGULAR[root]
        ]
    stem = verb[:-2]
    if verb.endswith("ovat") and not re.fullmatch(r"(?:s|za|u|vy|do|od)?chovat", verb):
        stem = verb[:-4] + "uj"
        return [
            f"{stem}i/{stem}u",
            stem + "e",
            f"{stem}í/{stem}ou",
            verb[:-1] + "l",
            stem,
            verb[:-2] + "án",
        ]
    if verb.endswith(("at", "át")):
        return [
            stem + "ám",
            stem + "á",
            stem + "ají",
            stem + "al",
            stem + "ej",
            stem + "án",
        ]
    if verb.endswith(("nout", "mout")):
        stem = verb[:-3]
        keeps = stem[-2] in VOWELS + "r" or syllables(stem) == 0
        past = stem + "ul" if keeps else stem[:-1] + "l"
        return [stem + "u", stem + "e", stem + "ou", past, _imperative(stem), stem + "ut"]
    if verb.endswith(("ít", "ýt", "out")) or re.fullmatch(
        _PREFIXES.pattern + "(?:vy)?(?:uži|ži|pi|bi|ši|li)t", verb
    ):
        stem = re.sub("[íi]t$", "i", re.sub("ýt$", "y", re.sub("out$", "u", verb)))
        return [
            f"{stem}ji/{stem}ju",
            stem + "je",
            f"{stem}jí/{stem}jou",
            stem + "l",
            stem + "j",
            stem + "t",
        ]
    past = verb[:-1] + "l"
    if verb.endswith(_LIKE_SAZET):
        return [
            stem + "ím",
            stem + "í",
            f"{verb[:-1]}jí/{stem}í",
            past,
            verb[:-1] + "j",
            verb[:-1] + "n",
        ]
    return [stem + "ím", stem + "í", stem + "í", past, _imperative(stem), _passive(verb)]


def _imperative(stem: str) -> str:
    if stem.endswith(("pust", "pouč")):
        return soften(stem)
    if not re.search(f"[{VOWELS}](?:ch|.)$|[^{VOWELS}][rl][^{VOWELS}]$", stem):
        return stem + "i"
    return soften(re.sub("(ou|[áíý])(?=(?:ch|.)$)", lambda long: _SHORTER[long[1]], stem))


def _passive(verb: str) -> str:
    stem = verb[:-2]
    if not verb.endswith("it"):
        return verb[:-1] + "n"
    if not verb.endswith(_KEEPS_CONSONANT):
        for hard, soft in _PASSIVE_STEMS:
            if stem.endswith(hard):
                return attach(stem.removesuffix(hard) + soft, "en")
    return attach(stem, "ěn" if stem.endswith(("d", "t", "n")) else "en")
