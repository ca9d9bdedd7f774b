"""First names, titles and the words of foreign names. Model-written."""

from .sounds import words

MEN = words("""
    adam adolf alan albert aleš alex alexandr alexej alfred alois andrej antonín arnošt artur
    augustin bedřich benedikt benjamin bernard blahoslav bohdan bohumil bohumír bohuslav bohuš
    boleslav boris bořek bořivoj bronislav bruno břetislav ctibor ctirad cyril čeněk čestmír dalibor
    dalimil dan daniel david denis dominik drahomír drahoslav dušan eduard edvard emanuel emil erik
    ervín evžen felix ferdinand filip františek gabriel gustav hanuš herbert hubert hugo hynek ignác
    igor ilja ivan ivo jáchym jakub jan jarmil jaromír jaroslav jeroným jindřich jiří jonáš josef
    jozef julius kamil karel kašpar kevin klement kristián kryštof květoslav kvido ladislav leo
    leopold leoš libor lubomír lubor luboš luděk ludvík lukáš lumír marcel marek marian marián
    martin matěj matouš matyáš max maxim maxmilián metoděj michael michal mikoláš mikuláš milan
    miloslav miloš mirek miroslav mojmír norbert oldřich oliver ondřej oskar ota otakar oto otto
    patrik pavel petr prokop přemysl radan radek radim radomír radoslav radovan rené richard robert
    robin roman rostislav rudolf řehoř samuel sebastian silvestr slavomír soběslav stanislav
    svatopluk svatoslav šimon štefan štěpán tadeáš teodor theodor tibor tobiáš tomáš václav valentin
    viktor vilém vincenc vít vítek vítězslav vladan vladimír vladislav vlastimil vlastislav vojtěch
    vratislav zbyněk zbyšek zdeněk zdislav zikmund ježíš mojžíš honza jirka pepa franta tonda kuba
    vojta jarda standa láďa míra ondra venca véna vašek pepík honzík jenda béďa ruda nikita john
    james george william charles peter paul thomas henry jack harry joe bill bob tom tim jim mike
    steve mark donald barack ronald frank fred andrew anthony tony brian bruce chris edward eric
    gary jeff joseph ken kenneth larry matthew nick patrick philip ray roger sam scott simon stephen
    steven walter winston arthur ernest isaac louis jean pierre jacques francois françois michel
    nicolas andré claude emmanuel hans franz karl johann johannes wolfgang ludwig friedrich heinrich
    wilhelm helmut klaus kurt sigmund giuseppe giovanni antonio marco mario luigi paolo leonardo
    francesco carlo carlos juan josé pablo pedro diego miguel fernando sergej vladimir dmitrij
    nikolaj michail fjodor juraj ján ľubomír muhammad mohamed ahmed ali omar abraham vendelín eliáš
    teo axel mates vilda lojza ferda olda luďa jéňa vráťa áda béda zdenda fanda matýsek kubík tomík
    petřík jiřík toník ambrož alfons andreas arnold augustýn bartoloměj blažej bonifác damián
    dobroslav emerich erich fabián florián gregor horymír jonatan kazimír klaudius konrád kornel
    lukas nikolas pravoslav radmil radúz rafael sebastián servác slávek svatomír theo timotej tobias
    vavřinec věroslav viliam vladek vojtíšek zachariáš zdenek zoltán
""")
WOMEN = words("""
    adéla adriana agáta alena alexandra alice alžběta amálie andrea aneta anežka anna antonie
    barbora bára beáta běla berta blanka blažena bohdana bohumila božena dagmar dana daniela darina
    denisa diana dita dominika dora dorota drahomíra edita ela elena eliška ella ema emilie emma
    erika ester eva františka gabriela hana hedvika helena ida ilona ingrid irena iva ivana iveta
    ivona jana jarmila jaroslava jindřiška jiřina jitka johana jolana josefína judita julie kamila
    karin karina karla karolína kateřina klára klaudie kristina kristýna květa lada laura lea lenka
    leona libuše lída linda lucie ludmila magda magdalena magdaléna mahulena marcela margita mariana
    marie marika markéta marta martina matylda michaela milada milena miloslava miluše miriam
    miroslava monika naďa naděžda natálie nela nikol nikola nina nora olga otýlie patricie pavla
    pavlína petra radka radmila regina renata renáta romana rozálie rút růžena sabina sandra sára
    silvie simona sofie soňa stanislava stela světlana sylva šárka štěpánka tamara táňa taťána
    tereza terezie vanda vendula věra veronika viktorie vilma viola vladimíra vlasta zdena zdeňka
    zdenka zita zlata zoe zora zuzana žaneta žofie anička evička maruška katka káťa hanka verča míša
    dáša máša terka zuzka bětka lucka mary jane elizabeth margaret sarah susan emily kate catherine
    jennifer jessica lisa nancy hillary angela maria julia sophie sophia olivia victoria alison ann
    anne carmen marilyn agatha barbara helen karen michelle nicole rachel ruth theresa virginia
    květuše danuše jaruše boženka věruška mia lily viktorka bronislava zdislava ljuba radana nataša
    sabrina vanesa valerie rozárie emílie amálka šarlota juliana leontýna apolena ingeborg noemi
    rozálka mája alžbětka anastázie aloisie berenika cecílie dagmara edith eleonora elen evelína
    hermína inka irma isabela izabela jasmína jiřinka karmen kornélie liliana lýdie malvína marianna
    marina melánie mirka nikoleta olívie rebeka saskie stella vlastimila vladěna
""")
# First names of both sexes. The surname tells which: Vlasta Burian, Vlasta Chramostová.
EITHER_SEX = words("vlasta saša nikola jindra míša kája jára sláva zdena míla stáňa péťa")
# Frequent surnames that would pass for a common noun or a place.
SURNAMES = words("""
    svoboda procházka kučera němec pokorný růžička beneš fiala zeman kolář navrátil urban kopecký
    bartoš vlček musil šimek konečný kadlec štěpánek doležal soukup vávra kratochvíl bláha mareš
    sýkora říha valenta vacek matoušek bureš moravec janda mašek nguyen dušek hrubý havel klaus
    masaryk smetana neruda němcová hus žižka mucha kafka kundera hrabal seifert forman gott jágr
    baťa palach babiš švejk cimrman mácha erben fišer pospíšil vaněk stejskal šmíd müller horák
    nejedlý kubát janů tůma bárta pešek mozart beethoven bach einstein newton goethe shakespeare
    picasso napoleon hitler stalin lenin mráz kříž kraus schwarz kocián brož zelenka krupička
    hrdlička liška švec šulc klein wolf weiss fuchs neumann novosad kubeš hanák hanus havlík holub
    toman vlach vondra zíka žák janota janata jaroš klíma koudelka kozel kroupa kubica kuchta kunc
    macháč machala mach nedvěd nývlt pavelka peterka petrů pícha prchal průša průcha rezek sedlák
    skala slavík souček srb strnad suk sládek šebesta šíma šimůnek štěrba trnka tuček turek uher
    vala vaňa vaníček vítek vlasák vodička volf vorel vymazal zavadil zapletal zbořil zelinka skácel
    dostál doležel nečas kovařík janoušek jedlička červenka bednář kysela polívka trojan brabec
    hudec zach stach tyl
""")
MEN_TITLES = words("""
    pan doktor profesor docent inženýr magistr prezident president premiér ministr král císař princ
    kníže hrabě baron lord sir papež biskup arcibiskup kardinál otec bratr strýc strýček děda
    dědeček syn soudruh generál kapitán plukovník major poručík mistr starosta primátor hejtman
    ředitel předseda kolega senátor poslanec trenér kuchař šéfkuchař učitel farář vévoda
""")
WOMEN_TITLES = words("""
    paní slečna doktorka profesorka docentka inženýrka magistra prezidentka premiérka ministryně
    královna císařovna princezna kněžna hraběnka baronka lady madam matka sestra teta babička dcera
    soudružka starostka primátorka ředitelka předsedkyně kolegyně senátorka poslankyně trenérka
    učitelka herečka zpěvačka spisovatelka kancléřka manželka kamarádka přítelkyně autorka
""")
PARTICLES = words("von van de da di del della der den du la le el al bin ibn ben ter mc")
# Final e is silent in these, so endings follow the consonant: George, George, Georgeovi.
SILENT_E = words("""
    george mike steve bruce pierre claude shakespeare wilde moore gore blake stone wayne pope
    voltaire verne baudelaire molière joyce cruise white hollande garrigue
""")

ENGLISH = words("""
    the of and for with without in at on by from is are not it this that near very good any my your
    our all don't dont care friendly
""")
# Words that open a foreign name and stay as they are while a later word is inflected.
FOREIGN_OPENERS = words("""
    new san santa santo são sao saint st los las la le les el il al tel port fort monte buenos abú
    srí sri kuala hong addis phnom cape costa sierra burkina puerto palm long salt bad sankt grand
    royal golden green black white blue red big little old best city central crazy happy hard fast
    street sport sports music jazz rock art beer wine coffee tea steak burger sushi cocktail
    wellness fitness business design boutique irish english french american italian indian thai
    asian china prague czech bohemia express star sky sun garden river top euro eko bio retro mini
    maxi super extra aqua wall times trafalgar hyde silicon notre snack lobby grill gril raw vegan
    food home fresh smart bella casa taj pho meat mama kebab noodle fish good sweet lucky magic hot
    cool
""")
# Kinds of venue. One of them is the head of its name wherever it stands: Grand Hotel Pupp.
VENUES = words("""
    hotel hostel motel penzion pension restaurant restaurace bar pub club klub bistro centrum center
    aréna arena park resort market shop studio pizzerie pizzeria kavárna galerie hospoda pivnice
    vinárna pivovar festival stadion banka cafe café caffe palác grandhotel parkhotel interhotel
    aparthotel sporthotel motorest
""")
# Other nouns that a name follows in apposition, and that are no first names: Vila Richter.
NAMED_THINGS = words("""
    vila chata bouda salaš hostinec hospůdka krčma taverna trattoria osteria cukrárna čajovna
    pekárna jídelna vinotéka kino divadlo minipivovar kemp zámeček apartmán rezidence nakladatelství
    agentura
""")
# A name that opens with a foreign preposition stays as it is: Da Pietro, Chez Marcel.
FOREIGN_PREPOSITIONS = words("da dal dai di chez zum zur")
# Foreign words that no Czech ending attaches to.
FOREIGN_FIXED = words("""
    angeles aires vegas palmas house lounge palace place square centre avenue ristorante coffee
    cuisine village office store game time life style one blue white wine bridge gate chile zimbabwe
    belize lille nice cannes marseille versailles bordeaux calais cambridge karlsruhe halle
    melbourne baltimore newcastle google apple youtube skype nike zabí dhabí dillí faso leone dolce
    grande verde bene pane mare sole amore provence
""")
