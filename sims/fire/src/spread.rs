//! All the fires of a district, tick by tick.

use crate::blaze::Blaze;
use crate::clock::spans;
use crate::district::{Building, District};
use crate::flame::Flame;
use crate::hearth::{Hearth, Surroundings};
use crate::sparks::{Firebrand, Ignitions, firebrands};
use crate::view::{View, views_of};
use glam::DVec2;
use rescuesim_sim_sdk::Result;
use rescuesim_sim_sdk::Wind;
use rescuesim_sim_sdk::geometry::Facility;
use rescuesim_sim_sdk::settings::Settings;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, mem, ops::Range};

/// The critical flux of a destroyed building, whose contents lie bare, W/m2. Our own guess.
const RUIN_FLUX: f64 = 10e3;
/// Less than this from one fire is passed over, W/m2.
const FAINTEST_FLUX: f64 = 50.0;

/// An amount for each of some buildings, by row.
pub type Amounts = BTreeMap<usize, f64>;

/// Buildings that nothing has touched are in neither list.
#[derive(Serialize, Deserialize)]
pub struct State {
    /// Those that burn, or are warm or wet.
    active: BTreeMap<usize, Hearth>,
    resting: BTreeMap<usize, Hearth>,
    ignitions: Ignitions,
    pub explosions: u32,
}

pub struct Spread {
    pub state: State,
    pub district: District,
    /// Its fires are in order of building.
    settings: Settings,
    wind: Wind,
    /// Of the active buildings that have burnt.
    views: BTreeMap<usize, Vec<View>>,
    /// By row, W/m2. All 0 between ticks.
    flux: Vec<f64>,
}

impl Spread {
    pub fn new(district: District, mut settings: Settings) -> Result<Self> {
        settings.fires.sort_by_key(|fire| fire.building);
        let ignitions = Ignitions::new(&settings, &district)?;
        let (active, resting) = Default::default();
        let mut spread = Self {
            state: State { active, resting, ignitions, explosions: 0 },
            wind: Wind::new(&settings.weather),
            views: BTreeMap::new(),
            flux: vec![0.0; district.buildings.len()],
            district,
            settings,
        };
        spread.ignite_those_due(0.0);
        Ok(spread)
    }

    pub fn hearths(&self) -> impl Iterator<Item = (usize, &Hearth)> {
        self.state.active.iter().chain(&self.state.resting).map(|(&row, hearth)| (row, hearth))
    }

    /// Each building that burns, and its heat release until the next tick, W.
    pub fn fires(&self) -> Vec<(&Building, f64)> {
        let fire = |(row, blaze): (usize, Blaze)| (&self.district.buildings[row], blaze.heat_w());
        self.state.blazes().map(fire).collect()
    }

    /// When a tick will next change something; 0 if every tick does.
    pub fn next_change_s(&self) -> f64 {
        if self.state.active.is_empty() { self.state.ignitions.next_s() } else { 0.0 }
    }

    /// Lets this time pass while hoses bring these kg/s, and returns the heat released, J.
    pub fn advance(&mut self, times_s: Range<f64>, hoses: &Amounts, broken: &[u8]) -> Amounts {
        let mut released_j = Amounts::new();
        for span in spans(times_s) {
            for (&row, flow) in hoses {
                self.hearth(row).wet(flow * span.length_s);
            }
            for (row, blaze) in self.state.blazes() {
                *released_j.entry(row).or_default() += blaze.heat_w() * span.length_s;
            }
            if let Some(tick_s) = span.tick_s {
                self.tick(tick_s, broken);
            }
        }
        released_j
    }

    /// What the fires that burn and the scenario's will release in this time, which begins now, J.
    pub fn forecast_j(&self, times_s: Range<f64>) -> Amounts {
        let coming = self.state.ignitions.planned().take_while(|next| next.0 < times_s.end);
        let coming = coming.filter(|&(_, row)| self.district.buildings[row].can_burn());
        let coming = coming.filter_map(|(start_s, row)| {
            let known = self.state.active.get(&row).or(self.state.resting.get(&row));
            let mut blaze = known.map_or_else(|| self.unlit(row), |hearth| hearth.blaze);
            blaze.light().then(|| (row, blaze.forecast_j(start_s..times_s.end)))
        });
        let burning =
            self.state.blazes().map(|(row, blaze)| (row, blaze.forecast_j(times_s.clone())));
        burning.chain(coming).collect()
    }

    fn tick(&mut self, tick_s: f64, broken: &[u8]) {
        let wind = self.wind.velocity(tick_s);
        self.radiate(wind);
        let (too_hot, brands) = self.burn_and_warm(wind, broken);
        too_hot.into_iter().for_each(|row| self.ignite(row));
        brands.into_iter().for_each(|brand| self.land(&brand, broken));
        self.ignite_those_due(tick_s);
        self.retire();
    }

    fn radiate(&mut self, wind: DVec2) {
        let mut warmed = Vec::new();
        for (row, blaze) in self.state.blazes() {
            let flame = Flame::new(&self.district.buildings[row], blaze.heat_w(), wind);
            for view in self.views.entry(row).or_insert_with(|| views_of(&self.district, row)) {
                let (flux, sum) = (flame.flux(view), &mut self.flux[view.target]);
                if flux >= FAINTEST_FLUX {
                    warmed.extend((*sum == 0.0).then_some(view.target));
                    *sum += flux;
                }
            }
        }
        warmed.into_iter().for_each(|row| _ = self.hearth(row));
    }

    /// Returns the buildings that are hot enough to catch fire, and the firebrands thrown.
    fn burn_and_warm(&mut self, wind: DVec2, broken: &[u8]) -> (Vec<usize>, Vec<Firebrand>) {
        let (mut too_hot, mut brands) = (Vec::new(), Vec::new());
        let mut active = mem::take(&mut self.state.active);
        for (&row, hearth) in &mut active {
            let around = Surroundings {
                air_k: self.settings.weather.temperature,
                flux: mem::take(&mut self.flux[row]),
                critical_flux: self.critical_flux(row, broken),
                quenching: self.settings.burning.quenching,
            };
            let (building, before) = (&self.district.buildings[row], hearth.blaze);
            too_hot.extend(hearth.tick(building, &around).then_some(row));
            if before.burns() {
                let burnt = before.burnt()..hearth.blaze.burnt();
                brands.extend(firebrands(&self.settings, building, burnt, wind));
            }
        }
        self.state.active = active;
        (too_hot, brands)
    }

    fn land(&mut self, brand: &Firebrand, broken: &[u8]) {
        let Some(row) = self.district.under(brand.lands_at) else { return };
        let is_wet = |hearth: &Hearth| hearth.is_wet(&self.district.buildings[row]);
        let frailty = RUIN_FLUX / self.critical_flux(row, broken);
        if brand.luck < frailty * frailty && !self.state.active.get(&row).is_some_and(is_wet) {
            self.ignite(row);
        }
    }

    fn ignite_those_due(&mut self, tick_s: f64) {
        while let Some(row) = self.state.ignitions.take(tick_s) {
            self.ignite(row);
        }
    }

    fn ignite(&mut self, row: usize) {
        let mut rows = vec![row];
        while let Some(row) = rows.pop() {
            let building = &self.district.buildings[row];
            let (facility, centroid) = (building.area.facility, building.centroid);
            if !building.can_burn() {
                continue;
            }
            let hearth = self.hearth(row);
            let is_first_time = hearth.blaze.light() && !mem::replace(&mut hearth.was_lit, true);
            if is_first_time && facility == Some(Facility::GasStation) {
                hearth.blaze.engulf();
                self.state.explosions += 1;
                rows.extend(self.district.within(centroid, self.settings.burning.explosion_range));
            }
        }
    }

    fn retire(&mut self) {
        let State { active, resting, .. } = &mut self.state;
        active.retain(|&row, hearth| {
            if hearth.is_at_rest() {
                resting.insert(row, hearth.clone());
                self.views.remove(&row);
            }
            !hearth.is_at_rest()
        });
    }

    /// Makes it active.
    fn hearth(&mut self, row: usize) -> &mut Hearth {
        if !self.state.active.contains_key(&row) {
            let known = self.state.resting.remove(&row);
            self.state.active.insert(row, known.unwrap_or_else(|| Hearth::new(self.unlit(row))));
        }
        self.state.active.get_mut(&row).expect("it was just put there")
    }

    fn unlit(&self, row: usize) -> Blaze {
        let (building, fires) = (&self.district.buildings[row], &self.settings.fires);
        let own = fires.binary_search_by_key(&building.area.id.0, |fire| fire.building);
        Blaze::new(building, &self.settings.burning, own.ok().map(|index| &fires[index]))
    }

    /// `broken` is the column `brokenness`, or empty.
    fn critical_flux(&self, row: usize, broken: &[u8]) -> f64 {
        let material = self.district.buildings[row].area.material;
        let whole = *self.settings.burning.critical_flux.of(material);
        let share = broken.get(row).map_or(0.0, |&percent| f64::from(percent.min(100)) / 100.0);
        whole - share * (whole - RUIN_FLUX).max(0.0)
    }
}

impl State {
    fn blazes(&self) -> impl Iterator<Item = (usize, Blaze)> {
        let all = self.active.iter().map(|(&row, hearth)| (row, hearth.blaze));
        all.filter(|(_, blaze)| blaze.burns())
    }
}
